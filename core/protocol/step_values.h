/* What a shader's variables hold at a step, and how that reads as text. A leaf is the JSON object
 * of a scalar, a vector or a matrix: "name", "type", and "values", which are null where not known.
 */
#pragma once
#include "core/base/text.h"
#include "core/protocol/step_log.h"

/* The index in "variables" of what the name means there, or -1. */
int64_t step_find_variable(const struct step_log *log, struct step_place place, const char *name);
/* A new list of the variables in scope that have any value: each as in "variables", with its
 * "leaves" in the order of their indices. The innermost come first. */
json_t *step_variables(const struct step_log *log, struct step_place place);
/* A new list of the known leaves within a name such as `lights` or `lights[1].color`. */
json_t *step_leaves(const struct step_log *log, struct step_place place, const char *name);
/* A new object: for each line that has run, by its number as text, its latest step before `now`. In
 * the innermost function, only this call counts, and the lines that are still to come have none. */
json_t *step_margin(const struct step_log *log, size_t now);
/* A new table for the entry of "loops" with that index: "columns", which are names, and "rows",
 * each with "turn", "step" and "cells". A cell is the leaf that the turn last wrote, or null. */
json_t *step_loop_table(const struct step_log *log, size_t loop);

/* A component as a number; "nan" and "inf" too. */
double step_number(const json_t *value);
/* Whether a write or a read was of that component. */
bool step_has_changed(const json_t *leaf, size_t component);
/* As in `0.5`, `(1, ?, nan)`, or a matrix by column: `((1, 0), (0, 1))`. */
void step_append_values(struct bytes *text, const json_t *leaf);
/* As in `color.rg = (1, 0)`, or `texture(camera, (0.5, 0.25)) = (1, 0, 0, 1)`. */
void step_append_leaf(struct bytes *text, const json_t *leaf);
/* What the step wrote, and its result, on one line. */
void step_append_effects(struct bytes *text, const json_t *step);
