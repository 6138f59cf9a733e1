/* Between the stand-ins for the CUDA driver and for CUPTI. */
#pragma once
#include <stdint.h>
#include <time.h>

struct stand_in_work {
    const char *kernel; /* NULL for a copy or a memset */
    int direction;      /* as CUPTI numbers them; 0 for a memset */
    uint64_t bytes, start, end;
    uint32_t stream, grid, block;
};

extern void (*stand_in_listener)(const struct stand_in_work *work);

/* Not the clock of the GL calls. */
static inline uint64_t stand_in_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}
