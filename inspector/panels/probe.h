/* The parts of the probe panel. */
#pragma once
#include "inspector/panels/panels.h"

/* The line that is probed in that program's stage, or 0. */
int probe_line(const json_t *program, const char *stage);
/* Does nothing for a stage that cannot be probed. */
void probe_choose_line(const json_t *program, const char *stage, int line);

/* probe_results.c */

/* Returns the name of a variable that was clicked and can be an image, or NULL. */
const char *probe_draw_values(const json_t *answer, struct rect area);
void probe_draw_image(struct inspector *inspector, const struct reply *reply, struct rect area);
