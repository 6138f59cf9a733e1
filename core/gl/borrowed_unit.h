/* The texture unit that jgfx borrows: a last one, which programs seldom use. */
#pragma once
#include "core/api/gl.h"

static inline GLuint borrowed_unit(void) {
    /* Lower where there is a glPushAttrib, for QUIRK_PUSH_OVERRUN_BY_HIGH_UNITS. */
    bool has_stack = gl_is_desktop() && gl_context_kind().profile == PROFILE_COMPATIBILITY;
    GLenum limit = has_stack ? GL_MAX_TEXTURE_IMAGE_UNITS : GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS;
    return (GLuint)gl_integer(limit) - 1;
}
