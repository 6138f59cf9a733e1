#include "replay/analysis/timing/queries.h"
#include "replay/query/describe.h"
#include <math.h>

static const struct query queries[] = {
    {"profile", query_profile, "rounds", .switches = "pixels packed"},
    {"pixel_counts", .run = query_pixel_counts},
    {"timeline", query_timeline, .texts = "symbols", .switches = "all"},
    {"experiment", query_experiment, .numbers = "rounds"},
    {0},
};

const struct feature timing_feature = {.queries = queries, .need_no_calls = "timeline"};

bool timing_requested_frames(struct workspace *workspace, struct stretch *stretch) {
    const struct frame *first = query_frame(workspace);
    if (!first)
        return false;
    size_t count = query_has(workspace, "frame") || query_has(workspace, "call")
                       ? 1
                       : ARRAY_COUNT(struct frame, workspace->capture->frames);
    const struct frame *last = first + count - 1;
    *stretch = (struct stretch){first, count, first->first_draw,
                                last->first_draw + last->draw_count - first->first_draw};
    return true;
}

int timing_requested_rounds(struct workspace *workspace, int fewest) {
    int64_t rounds = query_number(workspace, "rounds", TIMING_DEFAULT_ROUNDS);
    if (rounds >= fewest && rounds <= TIMING_MAX_ROUNDS)
        return (int)rounds;
    query_fail(workspace, "the number of rounds goes from %d to %d.", fewest, TIMING_MAX_ROUNDS);
    return 0;
}

json_t *timing_describe_method(const struct player *player, const struct stopwatch *stopwatch) {
    return json_pack("{s:o,s:s,s:o,s:i,s:i}", "renderer",
                     describe_text(player_host(player)->renderer), "method",
                     stopwatch->method == TIMING_QUERIES ? "timer_queries" : "cpu_clock", "reason",
                     describe_text(*stopwatch->reason ? stopwatch->reason : NULL), "rounds",
                     stopwatch->rounds, "discarded_rounds", stopwatch->discarded_rounds);
}

json_t *timing_describe_microseconds(double value) {
    return isfinite(value) ? json_real(round(value * 10) / 10) : json_null();
}

double timing_device_time(const struct draw *draw) {
    return draw_has_device_time(draw) ? draw->device_nanoseconds / 1e3 : NAN;
}
