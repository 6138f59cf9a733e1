/* Records the varyings of a variant, for the points that are drawn between two calls. */
#pragma once
#include "core/gl/bindings.h"
#include "core/base/bytes.h"

struct feedback {
    GLuint object, buffer, query;
    size_t vertex_size, room;
    bool was_discarding, has_begun;
    struct bindings bindings;
};

/* Keeps up to `room` vertices, and rasterizes nothing. Draw only if it is true; end it anyway. */
bool feedback_begin(struct feedback *feedback, size_t vertex_size, size_t room);
/* Leaves the vertices in `data`. False if GL refused anything in between. While the program counts
 * its own feedback, jgfx cannot, and gives `room` vertices. */
bool feedback_end(struct feedback *feedback, struct bytes *data);
