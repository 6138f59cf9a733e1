/* The textures, renderbuffers and buffers whose contents a call reads or writes. */
#pragma once
#include "core/base/bytes.h"
#include "core/api/effects.h"

enum use_role {
    /* Read. */
    USE_SAMPLED,
    USE_VERTICES,
    USE_INDICES,
    USE_INDIRECT,
    USE_UNIFORM_BLOCK,
    USE_COPY_SOURCE, /* also by a blit, a pixel read or an upload from a buffer */
    /* Read, written or both, as the shader pleases. */
    USE_IMAGE,
    USE_STORAGE,
    USE_COUNTERS,
    USE_MAPPED,
    /* Written. */
    USE_DRAWN,
    USE_FEEDBACK,
    USE_COPY_TARGET,
    USE_UPLOADED, /* from the program's memory, or from a buffer */
};

struct use {
    enum object_kind kind;
    GLuint name; /* 0 only for a default texture */
    enum use_role role;
    GLenum target; /* of a texture that is bound; else 0 */
    GLuint unit;   /* a texture unit or a binding index; the point, for an attachment */
};

/* Fills `uses` with a `struct use` array, from the current context's state. An object can come
 * more than once. */
void uses_collect(const struct call *call, struct bytes *uses);

/* For an effect on an object's contents, images or mapping. */
enum use_role uses_role(const struct effect *effect);
/* The GL_*_BUFFER_BIT of an effect on images, less those that a draw does not test. */
GLbitfield uses_buffers(const struct effect *effect);
/* The state that tells what is bound, or 0 if the target is unknown. */
GLenum uses_binding(struct reference bound);
/* The object's name, which is asked of the current context if it is one that is bound. */
GLuint uses_name(struct reference object);
