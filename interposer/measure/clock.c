#include "interposer/measure/clock.h"
#include <time.h>

int64_t clock_ask(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

int64_t clock_synchronize(struct clock *clock) {
    int64_t before = clock_ask();
    uint64_t count = clock_counter();
    int64_t now = clock_ask(), elapsed = now - clock->nanoseconds;
    /* The thread was held up between the readings, or has too little to measure by. */
    if (now - before > 500 || elapsed < CLOCK_STRETCH_NANOSECONDS / 2)
        return now;
    /* Over a long gap the board may have slept, which stops the clock but not the counter. Counters
     * run at 1 MHz to 20 GHz, so any other rate comes from a jump. */
    double rate = (double)(count - clock->count) / (double)elapsed;
    if (elapsed < 10 * CLOCK_STRETCH_NANOSECONDS && rate > 1e-3 && rate < 20) {
        clock->scale = (uint64_t)(0x1p32 / rate);
        clock->stretch = (uint64_t)(rate * CLOCK_STRETCH_NANOSECONDS);
    }
    clock->count = count;
    clock->nanoseconds = now;
    return now;
}
