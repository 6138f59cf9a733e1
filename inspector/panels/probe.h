/* The parts of the probe panel. */
#pragma once
#include "inspector/panels/panels.h"

/* `panel` is the Probe panel. The line that is probed in that program's stage, or 0. */
int probe_line(const struct panel *panel, const json_t *program, const char *stage);
/* Does nothing for a stage that cannot be probed. */
void probe_choose_line(struct panel *panel, const json_t *program, const char *stage, int line);

/* probe_results.c */

struct probe_view {
    struct viewer viewer;
    bool is_fitted;
};

/* Returns the name of a variable that was clicked and can be an image, or NULL. */
const char *probe_draw_values(const json_t *answer, struct rect area);
void probe_draw_image(struct probe_view *view, struct inspector *inspector,
                      const struct reply *reply, struct rect area);
