/* Records the varyings of a variant, for the primitives that are drawn between two calls. */
#pragma once
#include "core/gl/bindings.h"
#include "core/base/bytes.h"

struct feedback {
    GLuint object, buffer, query;
    size_t primitive_size;
    bool has_begun;
    struct bindings bindings;
};

/* Keeps up to `room` vertices. Draw only if it is true; end it anyway. */
bool feedback_begin(struct feedback *feedback, GLenum primitive, size_t vertex_size, size_t room);
/* Leaves the vertices in `data`. False if GL refused anything in between. */
bool feedback_end(struct feedback *feedback, struct bytes *data);
