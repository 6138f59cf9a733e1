/* Which frames are slow, and which part is to blame. docs/timing.md gives the rule. */
#include "replay/analysis/frames/times.h"
#include <stdlib.h>

/* Less than this is felt by nobody, and is what a busy machine adds to any frame. */
#define LEAST_EXCESS (5 * TICKS_IN_MILLISECOND)
/* In median deviations. */
#define SPREADS 8

static int compare(const void *left, const void *right) {
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

static void add(struct bytes *values, int64_t value) {
    bytes_append(values, &value, sizeof value);
}

static int64_t percentile_of(const struct bytes *sorted, int percent) {
    size_t count = ARRAY_COUNT(int64_t, *sorted);
    return count ? ARRAY_OF(int64_t, *sorted)[(count * (size_t)percent + 99) / 100 - 1] : 0;
}

static int64_t sort_for_median(struct bytes *values) {
    if (values->size)
        qsort(values->data, ARRAY_COUNT(int64_t, *values), sizeof(int64_t), compare);
    return percentile_of(values, 50);
}

int64_t frame_times_percentile(const struct frame_times *times, int percent) {
    return percentile_of(&times->sorted, percent);
}

static int64_t larger(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static int64_t choose_limit(const struct frame_times *times, struct bytes *scratch) {
    int64_t typical = frame_times_percentile(times, 50);
    EACH_OF (const int64_t, time, times->sorted)
        add(scratch, llabs(*time - typical));
    int64_t limit =
        typical + larger(larger(typical / 2, LEAST_EXCESS), SPREADS * sort_for_median(scratch));
    const char *fact = capture_fact(times->capture, "slow_us");
    int64_t asked = fact ? strtoll(fact, NULL, 10) : 0;
    if (asked <= 0 || asked > INT64_MAX / TICKS_IN_MICROSECOND)
        return limit;
    /* --on-slow has said what its user calls slow. */
    asked *= TICKS_IN_MICROSECOND;
    return limit > asked ? asked : larger(limit, asked / 2);
}

static enum part blame(const struct frame_times *times, const struct timed_frame *frame) {
    enum part worst = PART_PROGRAM;
    for (enum part part = PART_DRIVER; part < PART_JGFX; part++) {
        if (frame->parts[part] - times->typical_parts[part] >
            frame->parts[worst] - times->typical_parts[worst])
            worst = part;
    }
    return worst;
}

bool frame_times_judge(struct frame_times *times) {
    struct bytes scratch = {0};
    bool is_chosen = !times->slow_limit;
    EACH_OF (const struct timed_frame, frame, times->frames) {
        if (frame_is_judged(frame))
            add(&times->sorted, frame_own_time(frame));
    }
    sort_for_median(&times->sorted);
    if (is_chosen)
        times->slow_limit = choose_limit(times, &scratch);
    const char *trigger = is_chosen && capture_fact(times->capture, "trigger_us")
                              ? capture_fact(times->capture, "trigger_frame")
                              : NULL;
    /* The trigger was judged on the device, whose sum can differ a little. */
    int64_t trigger_frame = trigger ? strtoll(trigger, NULL, 10) : -1;
    EACH_OF (struct timed_frame, frame, times->frames) {
        frame->is_slow =
            frame->number && (times->sorted.size || !is_chosen) &&
            (frame_own_time(frame) > times->slow_limit || frame->number == trigger_frame);
        times->slow_count += frame->is_slow;
    }
    for (enum part part = 0; part < PART_COUNT; part++) {
        scratch.size = 0;
        EACH_OF (const struct timed_frame, frame, times->frames) {
            if (frame_is_ordinary(frame))
                add(&scratch, frame->parts[part]);
        }
        times->typical_parts[part] = sort_for_median(&scratch);
    }
    EACH_OF (struct timed_frame, frame, times->frames)
        frame->cause = frame->is_slow && frame->calls ? blame(times, frame) : PART_NONE;
    bool is_whole = !scratch.failed && !times->sorted.failed;
    bytes_finish(&scratch);
    return is_whole;
}
