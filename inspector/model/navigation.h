/* Moves of the selection that a worker must work out, playing, and the search that narrows both. */
#pragma once
#include "inspector/client/request.h"

#define MAX_MOVES 64

struct inspector;

enum stride {
    STRIDE_CALL,
    STRIDE_DRAW,
    STRIDE_PASS,
    STRIDE_FRAME,
    STRIDE_ERROR,
    STRIDE_USE,
    STRIDE_BOOKMARK,
    STRIDE_COUNT
};

/* An object whose uses are of interest. */
struct followed {
    char kind[16]; /* empty for none */
    long long name;
};

struct move {
    enum stride stride;
    int steps; /* negative to go back; 0 sets or clears a bookmark */
    bool wraps;
};

struct navigation {
    char search[128];
    struct followed followed;
    enum stride stride; /* of the buttons, and of playing */
    bool is_playing;

    struct move moves[MAX_MOVES]; /* that wait */
    int move_count;
    /* The selection that they start from. */
    struct place place;
    long long call;
    double next_play;
};

/* These wait their turn, so no quick press is lost. Selecting something else drops them. */
void navigation_step(struct inspector *inspector, enum stride stride, int direction);
/* The next match of the search, around the capture's end. */
void navigation_find_match(struct inspector *inspector, enum stride stride);
void navigation_toggle_bookmark(struct inspector *inspector);

void navigation_toggle_play(struct inspector *inspector);
void navigation_follow(struct inspector *inspector, const char *kind, long long name);
/* Call this in every pass. */
void navigation_update(struct inspector *inspector);

/* NULL if there is no search. */
const char *navigation_search(const struct inspector *inspector);
/* `usual`, unless the capture is so long that finding what its draws use is worth a worker of its
 * own. */
enum lane navigation_lane(const struct inspector *inspector, enum lane usual);
