/* Times one draw at a time, with the best clock that the driver has. */
#pragma once
#include "replay/player/player.h"

struct shader_notes;

enum timing_method {
    TIMING_QUERIES,
    TIMING_CPU_CLOCK
};

struct stopwatch {
    enum timing_method method;
    char reason[256];             /* why not timer queries */
    int rounds, discarded_rounds; /* so far */
    bool is_disjoint;             /* in this round */
    struct player *player;
    struct shader_notes *notes; /* the caller's, which last while it times */
};

/* Resets the player, and chooses the method. */
void stopwatch_init(struct stopwatch *stopwatch, struct player *player, struct shader_notes *notes);
/* For an action wrapper. In microseconds. */
double stopwatch_time(struct stopwatch *stopwatch, struct call *call,
                      void (*run)(struct call *call));
/* Counts the round, or discards it. If too many go, it starts over with the CPU clock. */
void stopwatch_end_round(struct stopwatch *stopwatch, int wanted_rounds);
