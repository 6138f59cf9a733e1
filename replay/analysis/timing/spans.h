/* Lays the times of a capture along the device's clock, for the timeline and the trace. */
#pragma once
#include "replay/analysis/timing/measure.h"

enum span_kind {
    SPAN_CALL,   /* the driver had the thread */
    SPAN_JGFX,   /* jgfx had it, before that call */
    SPAN_DEVICE, /* the device's GPU */
    SPAN_REPLAY, /* this machine's */
};

struct span {
    enum span_kind kind;
    uint32_t call, thread;
    int32_t draw;           /* in its frame, or -1 */
    double start, duration; /* microseconds */
};

/* Spans of one thread, or of one GPU, never overlap and come in order. Only the lengths of a GPU's
 * spans are measured: each starts when its call did, or else when the one before it ends. */
struct span_walk {
    const struct capture *capture;
    const struct timings *timings; /* of the frames that are walked, or NULL for no replay */
    void (*visit)(const struct span *span, void *data);
    void *data;
    /* In ticks. */
    struct map thread_ends;
    uint64_t latest_start, device_end, replay_end;
};

void span_walk_frame(struct span_walk *walk, const struct frame *frame);
void span_walk_finish(struct span_walk *walk);
