/* Times actions over several rounds. A disjoint round is repeated, and if more than twice the
 * rounds are disjoint, the CPU's clock is used. */
#include "replay/analysis/timing/measure.h"
#include "replay/player/activity.h"
#include "replay/redraw/shaders.h"
#include <stdlib.h>

struct round {
    const struct capture *capture;
    struct timings *timings;
    size_t rounds;
};

static void time_action(void *data, uint32_t index, struct call *call,
                        void (*run)(struct call *call)) {
    const struct round *round = data;
    struct timings *timings = round->timings;
    const struct draw *draw = capture_draw_of(round->capture, index),
                      *first = ARRAY_OF(struct draw, round->capture->draws) +
                               timings->stretch.first_draw;
    if (!draw || draw < first || draw >= first + timings->stretch.draw_count) {
        run(call);
        return;
    }
    size_t number = (size_t)(draw - first), done = (size_t)timings->stopwatch.rounds;
    activity_note_done((double)done + (double)number / timings->stretch.draw_count,
                       (double)round->rounds);
    timings->samples[number * round->rounds + done] =
        (float)stopwatch_time(&timings->stopwatch, call, run);
}

static int compare_times(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double quantile(const double *sorted, size_t count, double fraction) {
    double place = fraction * (double)(count - 1);
    size_t below = (size_t)place, above = below + 1 < count ? below + 1 : below;
    return sorted[below] + (sorted[above] - sorted[below]) * (place - (double)below);
}

struct draw_timing timing_summarize(double *samples, size_t count) {
    qsort(samples, count, sizeof *samples, compare_times);
    return (struct draw_timing){quantile(samples, count, 0.5), quantile(samples, count, 0.25),
                                quantile(samples, count, 0.75)};
}

struct draw_timing timing_of_draw(const struct timings *timings, uint32_t draw) {
    double samples[TIMING_MAX_ROUNDS];
    size_t rounds = (size_t)timings->stopwatch.rounds;
    for (size_t round = 0; round < rounds; round++)
        samples[round] = timings->samples[draw * rounds + round];
    return timing_summarize(samples, rounds);
}

bool timing_measure(struct player *player, struct stretch stretch, int rounds,
                    struct timings *timings) {
    struct round round = {player_capture(player), timings, (size_t)rounds};
    *timings =
        (struct timings){.stretch = stretch,
                         .samples = calloc(stretch.draw_count * round.rounds + 1, sizeof(float))};
    if (!timings->samples)
        return false;
    struct shader_notes notes = {0};
    stopwatch_init(&timings->stopwatch, player, &notes);
    player_wrap_actions(player, time_action, &round);
    while (timings->stopwatch.rounds < rounds) {
        for (size_t i = 0; i < stretch.frame_count; i++)
            player_seek(player, stretch.frames[i].end_call);
        player_reset(player);
        stopwatch_end_round(&timings->stopwatch, rounds);
    }
    player_wrap_actions(player, NULL, NULL);
    shader_notes_finish(&notes);
    return true;
}
