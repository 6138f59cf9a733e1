/* "profile": how long each draw takes on this GPU. */
#include "replay/query/describe.h"
#include "replay/query/query.h"
#include "replay/timing.h"

#define DEFAULT_ROUNDS 7

static json_t *microseconds(double value) {
    return json_real((double)(int64_t)(value * 10) / 10);
}

static size_t frame_count(const struct workspace *workspace) {
    return query_has(workspace, "frame") ? 1
                                         : ARRAY_COUNT(struct frame, workspace->capture->frames);
}

static json_t *describe_timings(struct workspace *workspace, const struct frame *frame,
                                const struct timings *timings) {
    json_t *draws = json_array();
    for (const struct frame *end = frame + frame_count(workspace); frame < end; frame++) {
        for (uint32_t number = 0; number < frame->draw_count; number++) {
            const struct draw_timing *timing = &timings->draws[frame->first_draw + number];
            json_t *draw = describe_draw(workspace->capture, frame, number);
            json_object_del(draw, "arguments");
            json_object_update_new(draw, json_pack("{s:o,s:o}", "median_us",
                                                   microseconds(timing->median), "spread_us",
                                                   microseconds(timing->high - timing->low)));
            json_array_append_new(draws, draw);
        }
    }
    return draws;
}

json_t *query_profile(struct workspace *workspace) {
    int64_t rounds = query_number(workspace, "rounds", DEFAULT_ROUNDS);
    const struct frame *frame = query_frame(workspace);
    struct timings timings;
    if (rounds < 1 || rounds > TIMING_MAX_ROUNDS)
        return query_fail(workspace, "the number of rounds goes from 1 to %d.", TIMING_MAX_ROUNDS);
    if (!frame || !query_player(workspace) ||
        !timing_measure(workspace->player, (int)rounds, &timings))
        return NULL;
    json_t *answer = json_pack(
        "{s:o,s:s,s:o,s:i,s:i,s:o,s:o,s:o}", "renderer",
        describe_text(workspace->player->host->renderer), "method",
        timings.method == TIMING_QUERIES ? "timer_queries" : "cpu_clock", "reason",
        describe_text(*timings.reason ? timings.reason : NULL), "rounds", timings.rounds,
        "discarded_rounds", timings.discarded_rounds, "device_timing",
        describe_device_timing(workspace->capture, frame, frame_count(workspace)), "draws",
        describe_timings(workspace, frame, &timings), "notices", query_notices(workspace));
    free(timings.draws);
    return answer;
}
