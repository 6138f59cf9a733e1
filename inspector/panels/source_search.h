/* Searching a shader's text, in any case. */
#pragma once
#include "inspector/panels/panels.h"

/* Keep it between passes; all zeros is a closed one. */
struct source_search {
    bool is_open, wants_focus;
    char text[128];
    int match;         /* which one, counted around the ends */
    bool wants_sight;  /* whoever shows the text scrolls to `found`, and clears this */
    const char *found; /* for this pass: that match within the text, or NULL */
};

/* Ctrl+F opens it, and F3 and Shift+F3 go from match to match. */
void source_search_take_key(struct source_search *search, int key);
/* If it is open, cuts its line off the top. */
void source_search_draw(struct source_search *search, struct rect *area, const char *source);
/* Lights up the matches in the `length` bytes at `at`, which are about to be drawn in `box`. A
 * match may begin as early as `line`. */
void source_search_mark(const struct source_search *search, const char *line, const char *at,
                        size_t length, struct rect box);
