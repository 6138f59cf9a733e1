/* Variables go from the shader to jgfx as a row of slots: one for each scalar, vector or matrix
 * column, and one before each array for its length. */
#pragma once
#include "replay/analysis/probe/scope.h"
#include "replay/glsl/repair.h"
#include <jansson.h>

#define SLOTS_MAX_ELEMENTS 256

union slot {
    float f[4];
    int32_t i[4];
    uint32_t u[4];
};

/* Appends GLSL that hands each slot to jgfx_put, and each length to jgfx_length. False if that
 * would be too long. */
bool slots_write(const struct bytes *variables, const struct repair *renaming, struct bytes *code);
/* Adds to the answer's "variables" and "shortened". */
void slots_describe(const struct bytes *variables, const union slot *slots, size_t count,
                    json_t *answer);
