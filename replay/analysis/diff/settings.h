/* Every input that the "state" query shows, as one flat list without object names, locations or
 * units. */
#pragma once
#include "replay/analysis/diff/difference.h"

/* Zero it to start. */
struct settings {
    struct bytes list;
    struct map places; /* from a hash of a kind and a name to 1 + its place in the list */
};

/* Seeks to just after the draw. */
void settings_read(struct side *side, int32_t draw, struct settings *settings);
/* Appends a difference for each that differs. Where data lies is told only if `wants_layout`. */
void settings_compare(struct diff *diff, const struct settings settings[SIDE_COUNT],
                      bool wants_layout, struct bytes *inputs);
/* The call that set the one of the difference's kind and name, or NO_CALL. */
uint32_t settings_setter(const struct settings *settings, const struct difference *difference);
void settings_finish(struct settings *settings);

/* shader_lines.c. False if only the ends of lines differ. */
bool shader_lines_compare(struct diff *diff, const char *a, const char *b,
                          struct difference *difference);
