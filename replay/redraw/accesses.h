/* Which parts of images and storage an action's shaders read and write, going by their text. What
 * is bound, and how it is qualified, only tells what they may do. */
#pragma once
#include "core/gl/texture_state.h"
#include "core/gl/uses.h"
#include "replay/redraw/shaders.h"

/* What one stage does with an image uniform, a counter, or a member of a storage block. */
struct access {
    enum use_role role; /* USE_IMAGE, USE_STORAGE or USE_COUNTERS */
    GLuint unit, name;  /* the binding, and the texture or buffer there */
    int64_t start, end; /* a buffer's bytes */
    int64_t bound_end;  /* of those that the shader is given */
    int64_t stride;     /* between the elements of a member that is an array, else 0 */
    int stage;          /* an index into the shaders' */
    const struct symbol *symbol;
    uint32_t read_line, write_line; /* of the first, or 0 if there is none */
    bool is_atomic;                 /* every time */
    bool is_coherent;
};

/* Fills an array from the current context's state. It is empty for shaders without source. */
void accesses_collect(struct shaders *shaders, struct bytes *accesses);
