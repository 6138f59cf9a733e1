/* What the files of the Timing panel share. */
#pragma once
#include "inspector/panels/panels.h"

/* timing_experiment.c. An experiment takes many replays, so it runs only at the `wanted` draw.
 * Cuts its button off the toolbar, and its outcome, if it has begun, off the panel's bottom.
 * Returns whether the button was clicked. */
bool experiment_draw(struct panel *panel, struct place wanted, struct rect *toolbar);

/* timing.c: why the selected frame has no replay times, or NULL if it has. */
const char *timing_why_none(const struct inspector *inspector);
