/* Moves of the selection that a worker must work out, playing, and the search that narrows both. */
#pragma once
#include "inspector/model/inspector.h"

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

extern struct navigation {
    char search[128];
    struct followed followed;
    enum stride stride; /* of the buttons, and of playing */
    bool is_playing;
} navigation;

/* These wait their turn, so no quick press is lost. Selecting something else drops them. */
void navigation_step(struct inspector *inspector, enum stride stride, int direction);
/* The next match of the search, around the capture's end. */
void navigation_find_match(struct inspector *inspector, enum stride stride);
void navigation_toggle_bookmark(struct inspector *inspector);

void navigation_toggle_play(struct inspector *inspector);
void navigation_follow(const char *kind, long long name);
/* Call this in every pass. */
void navigation_update(struct inspector *inspector);
void navigation_reset(void);

/* NULL if there is no search. */
const char *navigation_search(void);
/* `usual`, unless the capture is so long that its survey is worth a worker of its own. */
enum lane navigation_lane(const struct inspector *inspector, enum lane usual);
