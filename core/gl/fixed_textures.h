/* The textures that fragments get without a GLSL fragment shader. */
#pragma once
#include "core/api/gl.h"

#define FIXED_MAX_TEXTURES 32

struct fixed_texture {
    GLuint unit, name;
    GLenum target;
    GLuint sampler;
};

/* The one that counts among the targets that are enabled on the active unit, or 0. */
GLenum fixed_enabled_target(void);
/* Those of the enabled stages, or those that an ARB fragment program names. Returns how many. */
int fixed_textures(struct fixed_texture textures[FIXED_MAX_TEXTURES]);
/* The text of the ARB program that is bound to `target`, with a NUL that `size` does not count. */
void assembly_read(GLenum target, struct bytes *text);
