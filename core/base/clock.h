/* CLOCK_MONOTONIC, which a capture's calls and samples are timed by too. */
#pragma once
#include <stdint.h>
#include <time.h>

static inline int64_t clock_now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static inline int64_t clock_now_us(void) {
    return clock_now_ns() / 1000;
}

static inline double clock_now_seconds(void) {
    return (double)clock_now_ns() / 1e9;
}
