/* Times each draw over repeated replays. */
#pragma once
#include "replay/analysis/timing/stopwatch.h"

#define TIMING_DEFAULT_ROUNDS 7
#define TIMING_MAX_ROUNDS 1000

/* Frames that follow one another in the capture, and their draws among all of its own. */
struct stretch {
    const struct frame *frames;
    size_t frame_count;
    uint32_t first_draw, draw_count;
};

struct draw_timing {
    double median, low, high; /* microseconds; `low` and `high` are the quartiles */
};

struct timings {
    struct stopwatch stopwatch;
    struct stretch stretch;
    float *samples; /* for each draw of the stretch, one for each round; free it */
};

/* Resets the player. False without memory. */
bool timing_measure(struct player *player, struct stretch stretch, int rounds,
                    struct timings *timings);
/* Sorts `samples`. */
struct draw_timing timing_summarize(double *samples, size_t count);
/* `draw` counts from the stretch's first. */
struct draw_timing timing_of_draw(const struct timings *timings, uint32_t draw);
