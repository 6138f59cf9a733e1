#include "replay/analysis/frames/times.h"
#include "core/base/text.h"
#include <stdlib.h>

/* Years. A damaged file's times stay below it. */
#define MAX_TICKS 1e16

struct call_period {
    int64_t own_start, start, end;
};

const char *part_name(enum part part) {
    static const char *const names[PART_COUNT + 1] = {"program", "driver", "gpu",    "swap",
                                                      "jgfx",    "ran",    "waited", "blocked"};
    return names[part];
}

enum part part_of_call(const struct capture *capture, uint32_t call) {
    const struct call_info *info = capture_signature(capture, call)->info;
    if (!info || info->flags & (CALL_PLAIN | CALL_ACTION))
        return PART_DRIVER;
    if (info->flags & CALL_SWAP)
        return PART_SWAP;
    /* A stream's consumer waits for a camera. */
    if (info->flags & CALL_WAITS)
        return strstr(info->name, "Stream") ? PART_DRIVER : PART_GPU;
    return word_is_among(call_table[info->canonical].name,
                         "glReadPixels glReadnPixels glMapBuffer glMapBufferOES glMapBufferRange "
                         "glMapNamedBuffer glMapNamedBufferRange glGetBufferSubData "
                         "glGetNamedBufferSubData glGetTexImage glGetTextureImage")
               ? PART_GPU
               : PART_DRIVER;
}

static int64_t bounded(double ticks) {
    return ticks > MAX_TICKS ? (int64_t)MAX_TICKS : ticks > 0 ? (int64_t)ticks : 0;
}

static bool period_of(const struct capture *capture, uint32_t call, struct call_period *period) {
    const struct call_time *time = measures_time_of(&capture->measures, call);
    if (!time || time->start < 0 || time->start > (int64_t)MAX_TICKS)
        return false;
    *period = (struct call_period){time->start - bounded(time->own), time->start,
                                   time->start + bounded(time->duration)};
    return true;
}

int64_t frame_share_of_call(const struct capture *capture, const struct timed_frame *frame,
                            uint32_t call) {
    struct call_period period;
    return capture_call(capture, call)->thread == frame->thread && period_of(capture, call, &period)
               ? frame_overlap(frame, period.start, period.end)
               : 0;
}

static int compare_numbers(const void *left, const void *right) {
    uint32_t a = ((const struct timed_frame *)left)->number,
             b = ((const struct timed_frame *)right)->number;
    return (a > b) - (a < b);
}

const struct timed_frame *frame_times_find(const struct frame_times *times, uint32_t number) {
    return times->frames.size ? bsearch(&(struct timed_frame){.number = number}, times->frames.data,
                                        ARRAY_COUNT(struct timed_frame, times->frames),
                                        sizeof(struct timed_frame), compare_numbers)
                              : NULL;
}

static const struct frame *last_recorded(const struct capture *capture) {
    size_t count = ARRAY_COUNT(struct frame, capture->frames);
    return count ? &ARRAY_OF(struct frame, capture->frames)[count - 1] : NULL;
}

/* It is kept only if it has samples, as when the program hangs while it waits for its input. */
static void add_unbegun(struct frame_times *times) {
    const struct frame *last = last_recorded(times->capture);
    if (!last || !last->is_complete || !capture_fact(times->capture, "ending"))
        return;
    times->unbegun =
        (struct frame){last->number + 1, .first_call = last->end_call, .end_call = last->end_call};
    bytes_append(&times->frames,
                 &(struct timed_frame){.calls = &times->unbegun, .number = last->number + 1},
                 sizeof(struct timed_frame));
}

/* By number. */
static void gather(struct frame_times *times) {
    struct map known = {0};
    struct event event;
    for (struct event_walk walk = {.capture = times->capture}; event_walk_next(&walk, &event);) {
        if (event.kind != EVENT_FRAME)
            continue;
        struct timed_frame frame = {ticks_of(event.start), ticks_of(event.end),
                                    .number = event.frame.number, .tid = event.tid};
        frame.parts[PART_JGFX] = ticks_of(event.frame.own);
        frame.parts[PART_GPU] = ticks_of(event.frame.gpu_wait);
        frame.has_stalls = event.frame.has_stalls;
        memcpy(frame.stalls, event.frame.stalls, sizeof frame.stalls);
        frame.calls = capture_find_frame(times->capture, frame.number);
        if (frame.calls && !map_put(&known, frame.number, true))
            times->frames.failed = true;
        bytes_append(&times->frames, &frame, sizeof frame);
    }
    EACH_OF (const struct frame, calls, times->capture->frames) {
        if (!map_get(&known, calls->number))
            bytes_append(&times->frames,
                         &(struct timed_frame){.calls = calls, .number = calls->number},
                         sizeof(struct timed_frame));
    }
    map_finish(&known);
    add_unbegun(times);
    if (times->frames.size)
        qsort(times->frames.data, ARRAY_COUNT(struct timed_frame, times->frames),
              sizeof(struct timed_frame), compare_numbers);
}

static const struct capture_thread *thread_of(const struct capture *capture, uint32_t id) {
    uint64_t number = map_get(&capture->measures.thread_indices, id);
    return number ? &ARRAY_OF(struct capture_thread, capture->measures.threads)[number - 1] : NULL;
}

/* A file of an older jgfx has no events, and an unfinished frame has none of its own. */
static void find_bounds(const struct capture *capture, struct timed_frame *frame,
                        const struct timed_frame *previous) {
    bool has_event = frame->tid, follows = previous && previous->number + 1 == frame->number;
    struct call_period period;
    for (uint32_t call = frame->calls->end_call;
         call-- > frame->calls->first_call && !frame->thread;) {
        const struct capture_thread *thread =
            thread_of(capture, capture_call(capture, call)->thread);
        if (!period_of(capture, call, &period) ||
            (has_event && (!thread || thread->tid != frame->tid)))
            continue;
        frame->thread = capture_call(capture, call)->thread;
        frame->tid = thread ? thread->tid : 0;
        frame->end = has_event ? frame->end : period.end;
    }
    if (!frame->calls->is_complete && follows && previous->thread) {
        frame->thread = previous->thread;
        frame->tid = previous->tid;
    }
    frame->has_states = has_event || (follows && previous->has_states);
    if (has_event && frame->number)
        return;
    frame->start = follows ? previous->end : frame->end;
    for (uint32_t call = frame->calls->first_call; !follows && call < frame->calls->end_call;
         call++) {
        if (period_of(capture, call, &period) && period.own_start < frame->start)
            frame->start = period.own_start;
    }
    frame->end = frame->end > frame->start ? frame->end : frame->start;
}

/* A program that hangs makes no more calls, but its stack goes on being sampled. */
static void extend_to_last_sample(const struct capture *capture, struct timed_frame *frame) {
    struct event event;
    for (struct event_walk walk = {.capture = capture}; event_walk_next(&walk, &event);) {
        if (event.kind == EVENT_STACK && event.tid == frame->tid &&
            ticks_of(event.end) > frame->end)
            frame->end = ticks_of(event.end);
    }
}

/* Where the frame ends too soon after the one before, as in a damaged file, it goes. */
static void put_in_line(struct frame_times *times) {
    struct timed_frame *kept = NULL;
    size_t count = 0;
    EACH_OF (struct timed_frame, frame, times->frames) {
        if (kept && kept->number == frame->number)
            continue;
        if (frame->calls)
            find_bounds(times->capture, frame, kept);
        if (frame->calls && !frame->calls->is_complete &&
            (frame->calls == &times->unbegun || frame->calls == last_recorded(times->capture)))
            extend_to_last_sample(times->capture, frame);
        if (frame->end <= frame->start || (kept && frame->start < kept->end))
            continue;
        kept = &ARRAY_OF(struct timed_frame, times->frames)[count++];
        *kept = *frame;
    }
    times->frames.size = count * sizeof *kept;
}

static int64_t at_most(int64_t value, int64_t most) {
    return value < most ? value : most;
}

/* Before there were events, a wait for a draw was known only from the draw's time. */
static int64_t wait_for_draw(const struct capture *capture, uint32_t call, int64_t in_call) {
    const struct draw *draw = capture_draw_of(capture, call);
    bool is_by_clock =
        draw && (draw->timer == TIMER_CLOCK_FOR_SOFTWARE || draw->timer == TIMER_CLOCK_FOR_LACK);
    return is_by_clock ? bounded((double)draw->device_nanoseconds / RECORD_TICK_NANOSECONDS -
                                 (double)in_call)
                       : 0;
}

/* `latest` has 1 + each thread's latest call, which may reach into this frame if several swap. */
static void split(const struct capture *capture, struct timed_frame *frame, struct map *latest) {
    int64_t *parts = frame->parts, gpu_wait = parts[PART_GPU], reached = frame->start;
    uint32_t earlier = (uint32_t)map_get(latest, frame->thread);
    struct call_period period;
    parts[PART_JGFX] = parts[PART_GPU] = 0;
    if (earlier--)
        reached += parts[part_of_call(capture, earlier)] =
            frame_share_of_call(capture, frame, earlier);
    for (uint32_t call = frame->calls->first_call; call < frame->calls->end_call; call++) {
        if (!period_of(capture, call, &period))
            continue;
        if (period.end > frame->end)
            map_put(latest, capture_call(capture, call)->thread, call + 1);
        if (capture_call(capture, call)->thread != frame->thread)
            continue;
        parts[PART_JGFX] += frame_overlap(
            frame, period.own_start > reached ? period.own_start : reached, period.start);
        parts[part_of_call(capture, call)] +=
            frame_overlap(frame, period.start > reached ? period.start : reached, period.end);
        reached = period.end > reached ? period.end : reached;
        if (!frame->has_states)
            gpu_wait = at_most(gpu_wait + wait_for_draw(capture, call, period.end - period.start),
                               (int64_t)MAX_TICKS);
    }
    frame->calls_end = reached;
    gpu_wait = at_most(gpu_wait, parts[PART_JGFX]);
    parts[PART_JGFX] -= gpu_wait;
    parts[PART_GPU] += gpu_wait;
    parts[PART_RAN] = parts[PART_PROGRAM] =
        frame_own_time(frame) - parts[PART_DRIVER] - parts[PART_GPU] - parts[PART_SWAP];
}

static int compare_time(const void *time, const void *item) {
    const struct timed_frame *frame = item;
    return *(const int64_t *)time <= frame->start ? -1 : *(const int64_t *)time > frame->end;
}

static void move_from_ran(struct timed_frame *frame, enum part part, int64_t ticks) {
    ticks = at_most(ticks, frame->parts[PART_RAN]);
    frame->parts[PART_RAN] -= ticks;
    frame->parts[part] += ticks;
}

static int64_t span_ticks(const struct event *event, const char *name) {
    return bounded((double)ticks_of(span_event_value(&event->span, name)));
}

static void add_state(struct timed_frame *frame, const struct event *event) {
    /* The kernel's accounts are read when a gap ends, which that of a hang never does. */
    if (event->kind == EVENT_STACK) {
        if (event->stack.state != THREAD_RUNNING && ticks_of(event->start) >= frame->calls_end)
            move_from_ran(frame, PART_BLOCKED,
                          frame_overlap(frame, ticks_of(event->start), ticks_of(event->end)));
    } else if (strcmp(event->span.label, "in GL") == 0) {
        frame->waited_in_gl =
            at_most(frame->waited_in_gl + span_ticks(event, "waited_ns"), frame_own_time(frame));
    } else {
        frame->merges_waits |= span_ticks(event, "not_running_ns") != 0;
        move_from_ran(frame, PART_WAITED, span_ticks(event, "waited_ns"));
        move_from_ran(frame, PART_BLOCKED,
                      span_ticks(event, "blocked_ns") + span_ticks(event, "not_running_ns"));
    }
}

static void add_states(struct frame_times *times) {
    struct event event;
    for (struct event_walk walk = {.capture = times->capture};
         times->frames.size && event_walk_next(&walk, &event);) {
        if (event.kind != EVENT_STACK &&
            (event.kind != EVENT_SPAN || strcmp(event.span.track, TRACK_THREAD_STATE) != 0))
            continue;
        int64_t end = ticks_of(event.end);
        struct timed_frame *frame =
            bsearch(&end, times->frames.data, ARRAY_COUNT(struct timed_frame, times->frames),
                    sizeof *frame, compare_time);
        if (frame && frame->calls && frame->tid == event.tid)
            add_state(frame, &event);
    }
}

bool frame_times_init(struct frame_times *times, struct capture *capture, int64_t slow_limit) {
    struct map latest = {0};
    *times = (struct frame_times){capture, .slow_limit = slow_limit};
    gather(times);
    put_in_line(times);
    EACH_OF (struct timed_frame, frame, times->frames) {
        if (frame->calls) {
            split(capture, frame, &latest);
            continue;
        }
        frame->parts[PART_GPU] = 0;
        frame->parts[PART_JGFX] = at_most(frame->parts[PART_JGFX], frame->end - frame->start);
    }
    map_finish(&latest);
    add_states(times);
    return !times->frames.failed && frame_times_judge(times);
}

void frame_times_finish(struct frame_times *times) {
    bytes_finish(&times->frames);
    bytes_finish(&times->sorted);
}
