/* How much of a core each of the program's threads has used since the round before. */
#include "core/base/clock.h"
#include "core/base/map.h"
#include "interposer/capture/device/sources.h"
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAX_THREADS 512
/* The kernel counts in ticks of up to this long, so a shorter round would show only noise. */
#define SHORTEST_ROUND_US 10000

static bool read_thread(struct sample *sample, int64_t *used_us) {
    char text[1024];
    long long user, system, nanoseconds;
    system_read(text, sizeof text, "/proc/%d/task/%d/stat", sample->process, sample->thread);
    /* The name may hold spaces and brackets. */
    const char *name = strchr(text, '('), *name_end = strrchr(text, ')');
    if (!name || name_end < name ||
        sscanf(name_end, ") %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %*s %lld %lld", &user,
               &system) != 2)
        return false;
    snprintf(sample->label, sizeof sample->label, "%.*s", (int)(name_end - name - 1), name + 1);
    *used_us = (user + system) * 1000000 / sysconf(_SC_CLK_TCK);
    /* Finer, where the kernel keeps it. */
    system_read(text, sizeof text, "/proc/%d/task/%d/schedstat", sample->process, sample->thread);
    if (sscanf(text, "%lld", &nanoseconds) == 1 && nanoseconds > 0)
        *used_us = nanoseconds / 1000;
    return true;
}

bool threads_sample(void) {
    static struct map counted; /* by thread: 1 + the microseconds that samples have covered */
    static pid_t process;
    static int64_t last_round_us;
    int64_t now = clock_now_us(), span = now - last_round_us;
    pid_t previous = process;
    if ((process = sampler_process()) == previous && span < SHORTEST_ROUND_US)
        return true;
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/task", process);
    DIR *tasks = opendir(path);
    struct map living = {0};
    for (struct dirent *entry; tasks && living.count < MAX_THREADS && (entry = readdir(tasks));) {
        struct sample sample = {
            .kind = "cpu", .process = process, .thread = (pid_t)strtol(entry->d_name, NULL, 10)};
        int64_t used_us;
        if (!sample.thread || !read_thread(&sample, &used_us))
            continue;
        if (process == previous) {
            /* A thread that is new has started since the last round. */
            uint64_t known = map_get(&counted, (uint64_t)sample.thread);
            int64_t before = known ? (int64_t)known - 1 : 0;
            /* A tick that is booked late can overfill a round, and then goes to the next. */
            int64_t share = used_us < before          ? 0
                            : used_us - before < span ? used_us - before
                                                      : span;
            sample.value = share * 100000 / span;
            sampler_add(sample);
            used_us = before + share;
        }
        map_put(&living, (uint64_t)sample.thread, (uint64_t)used_us + 1);
    }
    if (tasks)
        closedir(tasks);
    map_finish(&counted);
    counted = living;
    last_round_us = now;
    return true;
}
