/* What the calling thread did in each long stretch of its time: whether it ran, waited for a core
 * or was blocked, by the kernel's own accounts. Times are nanoseconds. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

/* The accounts cost system calls, so they are read this seldom. A shorter stretch counts as run. */
#define STRETCH_LONG 250000

enum stretch {
    STRETCH_PROGRAM,
    STRETCH_DRIVER,
    STRETCH_JGFX,
    STRETCH_GPU_WAIT, /* jgfx waits for what the program has drawn */
};

/* Reads the accounts. Call it at the end of any stretch that ends STRETCH_LONG or more after the
 * last reading. `start` is 0 if it is not known. */
void stretch_end(enum stretch stretch, int64_t start, int64_t end);
/* For STRETCH_GPU_WAIT, which needs no reading. */
void stretch_note_gpu_wait(int64_t start, int64_t end);
/* Writes those that have ended as spans. Needs the session's lock. */
void stretches_record(void);
/* The kernel's id of the calling thread. */
uint32_t thread_tid(void);
