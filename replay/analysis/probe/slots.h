/* Variables go from the shader to jgfx as a row of slots: one for each scalar, vector or matrix
 * column, and one before each array for its length. */
#pragma once
#include "replay/analysis/probe/scope.h"
#include "replay/redraw/records.h"
#include <jansson.h>

/* Appends a statement that logs them. False if that would be too long. */
bool slots_write(const struct bytes *variables, struct bytes *code);
/* Adds to the answer's "variables" and "shortened". */
void slots_describe(const struct bytes *variables, const union texel *slots, size_t count,
                    json_t *answer);
