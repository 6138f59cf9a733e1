/* Variables go from the shader to jgfx as a row of slots: one for each scalar, vector or matrix
 * column, two if that is of doubles, and one before each array for its length. */
#pragma once
#include "replay/analysis/probe/scope.h"
#include "replay/redraw/records.h"
#include <jansson.h>

/* Of an array, unless more are asked for. */
#define SLOTS_MAX_ELEMENTS 256

/* Appends statements that log the variable, whose name can be any GLSL that has no effects. Takes
 * about their number from `budget`, and is false once that is spent. */
bool slots_write(const struct variable *variable, int most_elements, int *budget,
                 struct bytes *code);

struct slot_reader {
    const union texel *at, *end;
    json_t *shortened; /* gets the "name" and "length" of longer arrays; may be NULL */
};

/* Appends "name", "type" and "values" to `list` for each scalar, vector or matrix in it. */
void slots_read(struct slot_reader *reader, const struct variable *variable, int most_elements,
                json_t *list);
/* The components of one of those, by column. */
json_t *slots_read_values(struct slot_reader *reader, struct type type);
/* Its type's name, as people write it. */
json_t *slots_describe_type(struct type type);
/* A name as the shader's author wrote it. */
json_t *slots_describe_name(const char *name);
