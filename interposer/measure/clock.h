/* CLOCK_MONOTONIC, cheaply. Each recorded call is timed four times, and asking the kernel's clock
 * that often costs more than most GL calls do. So the clock is asked every 100 microseconds, and
 * the processor's counter fills the time between. */
#pragma once
#include <stdint.h>

#define CLOCK_STRETCH_NANOSECONDS 100000

/* Zero it to start. Each thread has its own. */
struct clock {
    uint64_t count; /* the counter at `nanoseconds` */
    int64_t nanoseconds, latest;
    uint64_t stretch; /* how many counts may be filled in; 0 until their length is known */
    uint64_t scale;   /* nanoseconds in 2^32 counts */
};

static inline uint64_t clock_counter(void) {
#if defined(__x86_64__)
    return __builtin_ia32_rdtsc();
#else
    uint64_t count;
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(count));
    return count;
#endif
}

/* Nanoseconds, from the kernel. */
int64_t clock_ask(void);
/* Asks the kernel, and starts a stretch if it can. */
int64_t clock_synchronize(struct clock *clock);

/* Nanoseconds, which never go back. */
static inline int64_t clock_now(struct clock *clock) {
    uint64_t counts = clock_counter() - clock->count;
    int64_t now = counts < clock->stretch
                      ? clock->nanoseconds + (int64_t)(counts * clock->scale >> 32)
                      : clock_synchronize(clock);
    return clock->latest = now > clock->latest ? now : clock->latest;
}
