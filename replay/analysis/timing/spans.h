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

/* Spans of one thread, or of one GPU, never overlap and come in order. Where the start of a GPU's
 * span was not measured, it is when its call began, or else when the one before it ends. jgfx's
 * spans leave out its waits for the GPU, which have a general track. */
struct span_walk {
    const struct capture *capture;
    const struct timings *timings; /* of the frames that are walked, or NULL for no replay */
    void (*visit)(const struct span *span, void *data);
    void *data;
    /* In ticks. */
    struct map thread_ends;
    struct map draw_starts; /* from the start of a draw's call to the GPU's */
    struct bytes gpu_waits;
    bool has_read_events;
    uint64_t measured_starts, inferred_starts; /* how many of the device's spans have which */
    uint64_t latest_start, device_end, replay_end;
};

void span_walk_frame(struct span_walk *walk, const struct frame *frame);
void span_walk_finish(struct span_walk *walk);
/* Of the device's spans so far: "measured", "partly measured", "inferred", or NULL for none. */
const char *span_walk_gpu_starts(const struct span_walk *walk);
