/* Where samples come from. Each function that takes them runs on a thread of its own. */
#pragma once
#include <glob.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

#define LABEL_SIZE 32

struct sample {
    const char *kind;
    int64_t time_us;
    int64_t value;         /* in thousandths of the kind's unit */
    pid_t process, thread; /* 0 for a sensor */
    char label[LABEL_SIZE];
};

/* Stamps the sample with the time. */
void sampler_add(struct sample sample);
pid_t sampler_process(void);

/* These return false if there is nothing to sample, ever. */
bool sensors_sample_gpu(void);
bool sensors_sample_memory(void);
bool sensors_sample_temperatures(void);
bool sensors_sample_power(void);
bool threads_sample(void);

/* In percent, from NVIDIA's management library; -1 if that cannot say. */
int nvml_gpu_load(void);

/* Finds files under the root that JGFX_SYSTEM_ROOT names, or else under /. Needs globfree. */
void system_find(const char *pattern, glob_t *found);
/* Reads the file's start, without white space at its end. Returns its length, or 0. */
size_t system_read(char *text, size_t size, const char *path_format, ...)
    __attribute__((format(printf, 3, 4)));
bool system_read_number(const char *path, int64_t *number);
const char *system_root(void);
