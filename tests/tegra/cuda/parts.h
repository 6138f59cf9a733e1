/* The inside of the stand-in's libcuda.so.1. Device memory is host memory. */
#pragma once
#include "cuda.h"
#include "door.h"
#include "tests/tegra/stand_in.h"

#pragma GCC visibility push(hidden)

/* The memory of a registered GL object. It lasts from the registration on, mapped or not. */
struct CUarray_st {
    uint8_t *bytes;
    struct gl_object object;
};

/* driver.c */
extern const struct cuda_door *door;
static inline CUstream per_thread(CUstream stream) {
    return stream ? stream : CU_STREAM_PER_THREAD;
}

/* queue.c. Work runs as late as CUDA's documentation allows. */
typedef void (*work_function)(void *data);
void queue_add(CUstream stream, work_function run, void *data);
/* Runs the waiting work that has this function, and what that waits for. */
void queue_run_kind(work_function run);

/* resources.c. Around a copy from or to this address, which may be a kept pointer's. */
void resources_before_access(const uint8_t *address);
void resources_after_write(const uint8_t *address);

#pragma GCC visibility pop
