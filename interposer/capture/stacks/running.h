/* The registers and stack of a thread that runs. The kernel copies them at a timer's interrupt
 * (perf_event_open), so the thread is neither stopped nor sent a signal. */
#pragma once
#include "interposer/capture/stacks/walk.h"
#include <sys/types.h>

struct running_sample {
    int64_t time;
    struct registers registers;
    struct cursor stack; /* from the stack pointer up; lasts until the next sample */
};

/* The thread's latest sample since the last call. The first call only starts the timer. False, with
 * errno 0, if there is none yet, and with the kernel's reason if it refuses. */
bool running_sample(pid_t thread, struct running_sample *sample);
/* Stops every timer. */
void running_pause(void);
