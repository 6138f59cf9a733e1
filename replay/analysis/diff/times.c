/* The draws whose times have changed by more than the noise. */
#include "replay/analysis/diff/pair.h"
#include "replay/query/describe.h"
#include "replay/analysis/timing/queries.h"
#include <math.h>

#define MAX_LISTED 20
#define DEFAULT_ROUNDS 5
/* Waiting for a draw costs a software renderer its whole target. Past this sum of the draws'
 * targets, timing would take minutes, so it must be asked for. */
#define MAX_PIXELS_UNASKED ((uint64_t)1 << 31)
/* Rounds can agree by luck, so a change must also be this share of the longer time, and this
 * many microseconds. The device timed each draw only once. */
#define LEAST_SHARE 0.25
#define LEAST_CHANGE 50
#define LEAST_DEVICE_SHARE 0.5
#define LEAST_DEVICE_CHANGE 100

struct change {
    struct row row;
    double times[SIDE_COUNT];
};

static double size_of(const struct change *change) {
    return fabs(change->times[SIDE_B] - change->times[SIDE_A]);
}

static int compare_changes(const void *a, const void *b) {
    return (size_of(a) < size_of(b)) - (size_of(a) > size_of(b));
}

static const struct draw *draw_of(const struct side *side, int32_t index) {
    return &ARRAY_OF(struct draw, side->capture->draws)[index];
}

static json_t *describe_change(struct diff *diff, const struct change *change) {
    json_t *entry = json_object();
    for (int i = 0; i < SIDE_COUNT; i++) {
        struct side *side = &diff->sides[i];
        int32_t index = change->row.items[i];
        json_t *draw =
            side_describe_call(side, index == NO_PARTNER ? NO_CALL : draw_of(side, index)->call);
        json_object_set_new(draw, "us", timing_describe_microseconds(change->times[i]));
        json_object_set_new(entry, side_field(i), draw);
    }
    return entry;
}

/* Its `low` is the fastest round. */
static struct draw_timing time_of(const struct side *side, const struct timings *timings,
                                  int32_t index) {
    double device = timing_device_time(draw_of(side, index));
    if (!timings)
        return (struct draw_timing){device, device, device};
    size_t rounds = (size_t)timings->stopwatch.rounds;
    uint32_t draw = (uint32_t)index - timings->stretch.first_draw;
    struct draw_timing time = timing_of_draw(timings, draw);
    for (size_t round = 0; round < rounds; round++)
        time.low = fmin(time.low, timings->samples[draw * rounds + round]);
    return time;
}

/* `timings` is NULL for the device's times. Replays of the same inputs differ only by noise. */
static json_t *list_changes(struct diff *diff, const struct bytes *rows,
                            const struct timings *timings) {
    struct bytes changes = {0};
    double totals[SIDE_COUNT] = {0};
    for (size_t i = 0; i < ARRAY_COUNT(struct timed_row, *rows); i++) {
        const struct timed_row *row = &ARRAY_OF(struct timed_row, *rows)[i];
        struct change change = {.row = row->row};
        double fastest[SIDE_COUNT] = {0}, usual[SIDE_COUNT] = {0};
        for (int side = 0; side < SIDE_COUNT; side++) {
            int32_t index = row->row.items[side];
            if (index == NO_PARTNER)
                continue;
            struct draw_timing time =
                time_of(&diff->sides[side], timings ? &timings[side] : NULL, index);
            change.times[side] = time.median;
            totals[side] += isnan(time.median) ? 0 : time.median;
            fastest[side] = time.low;
            usual[side] = time.high;
        }
        /* Other work on the machine only ever adds time, so the slower side's best round must do.
         */
        int slower = change.times[SIDE_B] > change.times[SIDE_A];
        double least = timings
                           ? fmax(LEAST_SHARE * change.times[slower], LEAST_CHANGE)
                           : fmax(LEAST_DEVICE_SHARE * change.times[slower], LEAST_DEVICE_CHANGE);
        if (fastest[slower] - usual[!slower] > least && (!timings || row->has_changed_inputs))
            bytes_append(&changes, &change, sizeof change);
    }
    size_t count = ARRAY_COUNT(struct change, changes);
    json_t *listed = json_array();
    if (count)
        qsort(changes.data, count, sizeof(struct change), compare_changes);
    for (size_t i = 0; i < count && i < MAX_LISTED; i++)
        json_array_append_new(listed, describe_change(diff, &ARRAY_OF(struct change, changes)[i]));
    diff->has_failed |= changes.failed;
    bytes_finish(&changes);
    return json_pack("{s:{s:o,s:o},s:I,s:o}", "total_us", "a",
                     timing_describe_microseconds(totals[SIDE_A]), "b",
                     timing_describe_microseconds(totals[SIDE_B]), "change_count",
                     (json_int_t)count, "changes", listed);
}

/* From the first frame that has one of the rows' draws to the last. */
static struct stretch find_stretch(const struct diff *diff, const struct bytes *rows, int side) {
    const struct side *owner = &diff->sides[side];
    const struct frame *first = NULL, *last = NULL;
    for (size_t i = 0; i < ARRAY_COUNT(struct timed_row, *rows); i++) {
        int32_t index = ARRAY_OF(struct timed_row, *rows)[i].row.items[side];
        const struct frame *frame =
            index == NO_PARTNER ? NULL
                                : capture_frame_of(owner->capture, draw_of(owner, index)->call);
        first = frame && (!first || frame < first) ? frame : first;
        last = frame && (!last || frame > last) ? frame : last;
    }
    if (!first || !last)
        return (struct stretch){0};
    return (struct stretch){first, (size_t)(last - first) + 1, first->first_draw,
                            last->first_draw + last->draw_count - first->first_draw};
}

static json_t *compare_replays(struct diff *diff, const struct bytes *rows, int rounds) {
    struct timings timings[SIDE_COUNT] = {0};
    json_t *answer = NULL;
    for (int i = 0; i < SIDE_COUNT; i++) {
        /* A player that is within the stretch would not time the draws that it has passed. */
        player_reset(side_enter(&diff->sides[i]));
        diff->has_failed |= !timing_measure(diff->sides[i].player, find_stretch(diff, rows, i),
                                            rounds, &timings[i]);
    }
    if (!diff->has_failed) {
        answer = timing_describe_method(diff->sides[SIDE_A].player, &timings[SIDE_A].stopwatch);
        json_object_update_new(answer, list_changes(diff, rows, timings));
    }
    free(timings[SIDE_A].samples);
    free(timings[SIDE_B].samples);
    return answer;
}

json_t *times_compare(struct diff *diff, const struct bytes *rows, int rounds) {
    bool has_changed_inputs = false, has_device_times[SIDE_COUNT] = {0};
    uint64_t pixels = 0;
    for (size_t i = 0; i < ARRAY_COUNT(struct timed_row, *rows); i++) {
        const struct timed_row *row = &ARRAY_OF(struct timed_row, *rows)[i];
        has_changed_inputs |= row->has_changed_inputs;
        pixels += row->pixels;
        for (int side = 0; side < SIDE_COUNT && row_is_pair(row->row); side++)
            has_device_times[side] |=
                !isnan(timing_device_time(draw_of(&diff->sides[side], row->row.items[side])));
    }
    bool is_left_out = rounds < 0 && has_changed_inputs && pixels > MAX_PIXELS_UNASKED;
    if (rounds < 0)
        rounds = is_left_out ? 0 : DEFAULT_ROUNDS;
    return json_pack("{s:o?,s:b,s:o?}", "replay",
                     rounds && has_changed_inputs ? compare_replays(diff, rows, rounds) : NULL,
                     "left_out", is_left_out, "device",
                     has_device_times[SIDE_A] && has_device_times[SIDE_B]
                         ? list_changes(diff, rows, NULL)
                         : NULL);
}
