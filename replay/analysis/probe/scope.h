/* The variables that can be read at a point of a shader. */
#pragma once
#include "core/base/map.h"
#include "replay/glsl/syntax.h"

struct variable {
    const char *name;
    const char *scope; /* local, parameter, global, input, output, constant, uniform or buffer */
    struct type type;
    bool needs_constant_index;
};

/* Appends them to an array, in the order of those scopes, and the latest local first. Uniforms and
 * attributes must be among the `active` ones, from link_note_inputs: the others have no values. */
void scope_list(const struct source *source, const struct syntax *syntax,
                const struct token *viewpoint, const struct map *active, struct bytes *variables);
