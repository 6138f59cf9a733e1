/* What was measured on the device: times, threads, stacks and draw results. */
#pragma once
#include "core/base/bytes.h"
#include "core/api/call.h"
#include "core/base/map.h"

/* In ticks. A start of 0 means that the call was not timed. */
struct call_time {
    int64_t start;
    float duration, own;
};

struct capture_thread {
    uint32_t id, tid;
    char name[16];
};

struct measures {
    struct bytes times;   /* struct call_time, by call, as far as any was timed */
    struct bytes threads; /* struct capture_thread */
    /* From their numbers to 1 + the pseudo-call that holds them. */
    struct map stacks, modules;
    struct map call_stacks;    /* from a call to its stack's number */
    struct map thread_indices; /* from an id to 1 + its place in `threads` */
    uint64_t last_timed, last_end;
};

struct capture;

/* These are false for a damaged file. */
bool measures_take_times(struct capture *capture, struct cursor in);
bool measures_take_pseudo_call(struct capture *capture, const struct call *call, uint32_t index);
void measures_finish(struct measures *measures);
/* NULL if the call was not timed. */
const struct call_time *measures_time_of(const struct measures *measures, uint32_t call);
