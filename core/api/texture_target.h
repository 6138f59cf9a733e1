/* The texture targets of OpenGL ES 3.2, OES_EGL_image_external and desktop OpenGL. */
#pragma once
#include "core/api/gl.h"

#define TEXTURE_TARGET_COUNT 12

struct texture_target {
    GLenum target, binding;
    bool is_layered, is_multisample;
    int dimensions;      /* of the glTexImage that it takes, where layers count as one */
    const char *sampler; /* what follows "sampler" in the GLSL type */
};

extern const struct texture_target texture_targets[TEXTURE_TARGET_COUNT];
/* How many of them the current context may have. Desktop OpenGL's own come last. */
size_t texture_target_count(void);

struct external_parameter {
    GLenum pname;
    GLint initial;
};

/* All that an external texture has besides its border colour. Its wrap modes can change under
 * EXT_EGL_image_external_wrap_modes. */
#define EXTERNAL_PARAMETER_COUNT 8
extern const struct external_parameter external_parameters[EXTERNAL_PARAMETER_COUNT];

/* NULL if `target` is not one that glBindTexture takes. */
const struct texture_target *texture_target_find(GLenum target);

static inline bool texture_is_face(uint64_t target) {
    return target >= GL_TEXTURE_CUBE_MAP_POSITIVE_X && target <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z;
}

/* A target that only asks whether an image would fit. */
bool texture_is_proxy(uint64_t target);

/* What glBindTexture takes, for a target that may be a cube map's face. */
static inline GLenum texture_target_of(GLenum face) {
    return texture_is_face(face) ? GL_TEXTURE_CUBE_MAP : face;
}

/* The target that addresses one 2D image: a cube map's layers are its faces. */
GLenum texture_face_target(GLenum target, int layer);
/* Binds an existing texture to the active unit and returns its target, or NULL if it has none. */
const struct texture_target *texture_bind(GLuint name);
