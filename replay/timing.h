/* Times each draw over repeated replays. */
#pragma once
#include "replay/player.h"

#define TIMING_MAX_ROUNDS 1000

enum timing_method {
    TIMING_QUERIES,
    TIMING_CPU_CLOCK
};

struct draw_timing {
    double median, low, high; /* microseconds; `low` and `high` are the quartiles */
};

struct timings {
    enum timing_method method;
    char reason[256]; /* why not timer queries */
    int rounds, discarded_rounds;
    struct draw_timing *draws; /* one for each draw of the capture; free it */
};

/* Resets the player. False without memory. */
bool timing_measure(struct player *player, int rounds, struct timings *timings);
/* Sorts `samples`. */
struct draw_timing timing_summarize(double *samples, size_t count);
