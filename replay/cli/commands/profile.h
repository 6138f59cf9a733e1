/* What jgfx profile shares with the other commands that time draws. */
#pragma once
#include "replay/cli/edit_options.h"

#define ROUNDS_OPTION                                                                              \
    { "--rounds", "N", "rounds", "how many replays to take the median of (default: 7)" }

/* The lines on an answer's method and rounds, and an empty one. */
void show_timing_method(const json_t *answer);

static inline double field_milliseconds(const json_t *object, const char *field) {
    return json_number_value(json_object_get(object, field)) / 1e3;
}
