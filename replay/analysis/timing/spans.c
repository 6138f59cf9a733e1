#include "replay/analysis/timing/spans.h"
#include "core/format/record.h"
#include "replay/analysis/frames/times.h"
#include "replay/analysis/timing/queries.h"
#include <math.h>
#include <stdlib.h>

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

struct gpu_wait {
    uint32_t thread;
    uint64_t end, length;
};

static int compare_waits(const void *left, const void *right) {
    const struct gpu_wait *a = left, *b = right;
    return a->thread != b->thread ? (a->thread > b->thread) - (a->thread < b->thread)
                                  : (a->end > b->end) - (a->end < b->end);
}

static void read_events(struct span_walk *walk) {
    struct map threads = {0};
    struct event event;
    walk->has_read_events = true;
    EACH_OF (const struct capture_thread, thread, walk->capture->measures.threads)
        map_put(&threads, thread->tid, thread->id);
    for (struct event_walk events = {.capture = walk->capture}; event_walk_next(&events, &event);) {
        uint64_t start = (uint64_t)ticks_of(event.start), end = (uint64_t)ticks_of(event.end);
        if (event.kind == EVENT_DRAW_START)
            map_put(&walk->draw_starts, start, whole_ticks((double)end));
        else if (event.kind == EVENT_SPAN && strcmp(event.span.track, TRACK_GPU_WAIT) == 0)
            bytes_append(
                &walk->gpu_waits,
                &(struct gpu_wait){(uint32_t)map_get(&threads, event.tid), end, end - start},
                sizeof(struct gpu_wait));
    }
    map_finish(&threads);
    if (walk->gpu_waits.size)
        qsort(walk->gpu_waits.data, ARRAY_COUNT(struct gpu_wait, walk->gpu_waits),
              sizeof(struct gpu_wait), compare_waits);
}

/* Of those that end after `from`, and by `to`. */
static double sum_gpu_waits(const struct span_walk *walk, uint32_t thread, uint64_t from,
                            uint64_t to) {
    const struct gpu_wait *waits = ARRAY_OF(struct gpu_wait, walk->gpu_waits);
    size_t low = 0, count = ARRAY_COUNT(struct gpu_wait, walk->gpu_waits);
    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (compare_waits(&waits[middle], &(struct gpu_wait){thread, .end = from}) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    double sum = 0;
    for (; low < count && waits[low].thread == thread && waits[low].end <= to; low++)
        sum += (double)waits[low].length;
    return sum;
}

static void place_call(struct span_walk *walk, struct span span, const struct call_time *time) {
    uint64_t end = map_get(&walk->thread_ends, span.thread),
             start = whole_ticks((double)time->start);
    double own = fmin(time->own, start > end ? (double)(start - end) : 0);
    own -= sum_gpu_waits(walk, span.thread, end ? end : start - whole_ticks(own), start);
    if (whole_ticks(own))
        end = place(walk, span, SPAN_JGFX, end, start - whole_ticks(own), own);
    map_put(&walk->thread_ends, span.thread,
            place(walk, span, SPAN_CALL, end, start, time->duration));
    walk->latest_start = start;
}

static void place_draw(struct span_walk *walk, struct span span, uint32_t index) {
    const struct draw *draw = &ARRAY_OF(struct draw, walk->capture->draws)[index];
    if (draw_has_device_time(draw)) {
        /* By the CPU's clock, the GPU was idle when the call began. */
        uint64_t start = draw->timer == TIMER_QUERIES
                             ? map_get(&walk->draw_starts, walk->latest_start)
                             : walk->latest_start;
        *(start ? &walk->measured_starts : &walk->inferred_starts) += 1;
        walk->device_end =
            place(walk, span, SPAN_DEVICE, walk->device_end, start ? start : walk->latest_start,
                  timing_device_time(draw) * TICKS_PER_MICROSECOND);
    }
    if (!walk->timings)
        return;
    double replay = timing_of_draw(walk->timings, index - walk->timings->stretch.first_draw).median;
    walk->replay_end = place(walk, span, SPAN_REPLAY, walk->replay_end, walk->latest_start,
                             replay * TICKS_PER_MICROSECOND);
}

void span_walk_frame(struct span_walk *walk, const struct frame *frame) {
    const struct draw *draws = ARRAY_OF(struct draw, walk->capture->draws);
    if (!walk->has_read_events)
        read_events(walk);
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
    map_finish(&walk->draw_starts);
    bytes_finish(&walk->gpu_waits);
}

const char *span_walk_gpu_starts(const struct span_walk *walk) {
    return !walk->inferred_starts  ? walk->measured_starts ? "measured" : NULL
           : walk->measured_starts ? "partly measured"
                                   : "inferred";
}
