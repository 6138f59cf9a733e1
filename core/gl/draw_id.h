/* Only a multi-draw gives gl_DrawID a value, so a single draw gets its own by coming last in one
 * whose other draws are empty. */
#pragma once
#include "core/api/gl.h"

/* Far more draws than a program gives to one call. */
#define MAX_DRAW_ID (1 << 20)

struct numbered_draw {
    GLuint id;
    GLenum mode, index_type; /* 0 without indices */
    bool is_indirect;
    const void *pointer; /* to the command, or to the indices */
    GLint first, base_vertex;
    GLsizei count, instances;
    GLuint base_instance;
};

/* Raises GL_INVALID_ENUM if it cannot be drawn. */
void draw_numbered(const struct numbered_draw *draw);
