/* The variables that can be read at a point of a shader. */
#pragma once
#include "core/base/map.h"
#include "replay/glsl/syntax.h"

struct variable {
    const char *name;
    /* local, parameter, global, shared, input, output, constant, uniform or buffer */
    const char *scope;
    struct type type;
    bool needs_constant_index;
    const struct symbol *symbol; /* NULL if it is built in */
};

const char *scope_of(GLenum stage, const struct symbol *symbol);

/* Appends them to an array, in the order of those scopes, and the latest local first. Uniforms and
 * attributes must be among the `active` ones, from link_note_inputs: the others have no values. */
void scope_list(const struct source *source, const struct syntax *syntax,
                const struct token *viewpoint, const struct map *active, struct bytes *variables);
