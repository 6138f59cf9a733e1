/* Which images of textures and renderbuffers a call reaches through a framebuffer or as a transfer,
 * and whether anything of what they held can show afterwards. What shaders reach is not here. */
#pragma once
#include "core/api/call.h"

#define IMAGE_ALL_BUFFERS (GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT)

struct image_span {
    enum object_kind kind;
    GLuint name;
    int first_level, last_level, first_layer, last_layer; /* a cube map's layers are its faces */
    GLbitfield buffers;
    bool is_replaced; /* else the call reads them, or leaves some of them as they were */
};

static inline struct image_span image_span_of_all(enum object_kind kind, GLuint name) {
    return (struct image_span){kind, name, 0, INT32_MAX, 0, INT32_MAX, IMAGE_ALL_BUFFERS, false};
}

struct image_reach {
    /* Other objects are not looked into. */
    bool (*is_wanted)(void *data, enum object_kind kind, GLuint name);
    void (*visit)(void *data, const struct image_span *span);
    /* The first layer that is attached there, or -1 if what is drawn there may go elsewhere. */
    int (*attached_layer)(void *data, GLuint framebuffer, GLenum point);
    void *data;
    int window_width, window_height; /* of the surface for reading */
    bool is_conditional;             /* a render condition is open */
};

/* From the current context's state, before or after the call. */
void image_reach_call(const struct image_reach *reach, const struct call *call);
/* Setting these counts as reading. One lets a sampler read stencil values, and under the other a
 * write to one level changes the rest. */
static inline bool image_reach_by_parameter(uint64_t pname) {
    return pname == GL_DEPTH_STENCIL_TEXTURE_MODE || pname == GL_GENERATE_MIPMAP;
}

/* The levels that a sampler can read of the texture that is bound to `target` on `unit`. */
struct image_span image_span_sampled(GLuint name, GLenum target, GLuint unit);

/* For image_reach.c: the part in image_reach_attached.c. */

struct effect;
void image_reach_framebuffer(const struct image_reach *reach, const struct effect *effect);
/* Whether the read framebuffer has these buffers, and all of the pixels between two corners. */
bool image_reach_source_has(const struct image_reach *reach, GLbitfield buffers,
                            const int64_t corners[4]);
