/* What replay is doing, for another thread or a signal handler to report. */
#pragma once
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

struct activity {
    _Atomic uint32_t call;        /* being executed, or NO_CALL */
    _Atomic float done;           /* of a long query, from 0 to 1; negative if it cannot tell */
    _Atomic uint32_t latest_call; /* that was begun */
    bool is_muted; /* another capture's calls are running, whose numbers would mislead */
};

extern struct activity activity;

static inline void activity_note_call(uint32_t call) {
    atomic_store_explicit(&activity.call, activity.is_muted ? UINT32_MAX : call,
                          memory_order_relaxed);
    if (call != UINT32_MAX)
        atomic_store_explicit(&activity.latest_call, call, memory_order_relaxed);
}

static inline void activity_note_done(double part, double whole) {
    activity.done = (float)(part / whole);
}
