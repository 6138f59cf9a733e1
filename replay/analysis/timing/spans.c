#include "replay/analysis/timing/spans.h"
#include "core/format/record.h"
#include "replay/analysis/timing/queries.h"
#include <math.h>

#define TICKS_PER_MICROSECOND (1000.0 / RECORD_TICK_NANOSECONDS)
/* Years. A damaged file's times stay below it, so that sums of them mean something. */
#define MAX_TICKS 1e16

static uint64_t whole_ticks(double ticks) {
    return (uint64_t)fmin(fmax(round(ticks), 0), MAX_TICKS);
}

/* Returns where it ends. */
static uint64_t place(const struct span_walk *walk, struct span span, enum span_kind kind,
                      uint64_t earliest, uint64_t start, double ticks) {
    start = start > earliest ? start : earliest;
    span.kind = kind;
    span.start = (double)start / TICKS_PER_MICROSECOND;
    span.duration = (double)whole_ticks(ticks) / TICKS_PER_MICROSECOND;
    walk->visit(&span, walk->data);
    return whole_ticks((double)start + (double)whole_ticks(ticks));
}

static void place_call(struct span_walk *walk, struct span span, const struct call_time *time) {
    uint64_t end = map_get(&walk->thread_ends, span.thread),
             start = whole_ticks((double)time->start);
    double own = fmin(time->own, start > end ? (double)(start - end) : 0);
    if (whole_ticks(own))
        end = place(walk, span, SPAN_JGFX, end, start - whole_ticks(own), own);
    map_put(&walk->thread_ends, span.thread,
            place(walk, span, SPAN_CALL, end, start, time->duration));
    walk->latest_start = start;
}

static void place_draw(struct span_walk *walk, struct span span, uint32_t index) {
    double device = timing_device_time(&ARRAY_OF(struct draw, walk->capture->draws)[index]);
    if (!isnan(device))
        walk->device_end = place(walk, span, SPAN_DEVICE, walk->device_end, walk->latest_start,
                                 device * TICKS_PER_MICROSECOND);
    if (!walk->timings)
        return;
    double replay = timing_of_draw(walk->timings, index - walk->timings->stretch.first_draw).median;
    walk->replay_end = place(walk, span, SPAN_REPLAY, walk->replay_end, walk->latest_start,
                             replay * TICKS_PER_MICROSECOND);
}

void span_walk_frame(struct span_walk *walk, const struct frame *frame) {
    const struct draw *draws = ARRAY_OF(struct draw, walk->capture->draws);
    for (uint32_t call = frame->first_call, next = 0; call < frame->end_call; call++) {
        const struct call_time *time = measures_time_of(&walk->capture->measures, call);
        bool is_draw = next < frame->draw_count && draws[frame->first_draw + next].call == call;
        struct span span = {.call = call,
                            .thread = capture_call(walk->capture, call)->thread,
                            .draw = is_draw ? (int32_t)next : -1};
        if (time)
            place_call(walk, span, time);
        if (is_draw)
            place_draw(walk, span, frame->first_draw + next++);
    }
}

void span_walk_finish(struct span_walk *walk) {
    map_finish(&walk->thread_ends);
}
