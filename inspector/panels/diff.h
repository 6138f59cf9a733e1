/* The Diff panel: the open capture, A, beside another capture or another of its frames, B. */
#pragma once
#include "inspector/panels/panels.h"

/* Whether a dropped file is to be compared with, rather than opened. */
bool diff_wants_dropped_file(const struct panel *panel);

/* diff_details.c: the outputs and inputs of a "diff" answer's pair. */
void diff_draw_details(struct inspector *inspector, struct sheet *sheet, const json_t *pair);
