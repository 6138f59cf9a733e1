/* What the files of the Timing panel share. */
#pragma once
#include "inspector/panels/panels.h"

/* timing_experiment.c. All of these are about the selected draw. */

void experiment_start(struct inspector *inspector);
void experiment_forget(void);
/* Cuts its button off the toolbar, and its outcome, if it has begun, off the panel's bottom. */
void experiment_draw(struct inspector *inspector, struct panel *panel, struct rect *toolbar);

/* timing.c: why the selected frame has no replay times, or NULL if it has. */
const char *timing_why_none(const struct inspector *inspector);
