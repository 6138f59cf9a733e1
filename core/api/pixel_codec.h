/* Converts between GL's transfer formats and the four 32-bit channels that a shader sees. */
#pragma once
#include "core/api/gl.h"
#include <stddef.h>
#include <stdint.h>

/* Depth is a float in channel 0 and stencil an unsigned integer in channel 1. */
union texel {
    float f[4];
    uint32_t u[4];
    int32_t i[4];
};

enum texel_class {
    TEXEL_FLOAT,
    TEXEL_INT,
    TEXEL_UINT
};

/* 0 for a pair that jgfx does not know. */
size_t pixel_size(GLenum format, GLenum type);
enum texel_class pixel_class(GLenum format, GLenum type);

static inline bool pixel_has_depth(GLenum format) {
    return format == GL_DEPTH_COMPONENT || format == GL_DEPTH_STENCIL;
}

static inline bool pixel_has_stencil(GLenum format) {
    return format == GL_STENCIL_INDEX || format == GL_DEPTH_STENCIL;
}

/* The values must have come from such a format. False if one lies outside its range. */
bool pixel_pack(GLenum format, GLenum type, const union texel *texels, size_t count, void *pixels);
void pixel_unpack(GLenum format, GLenum type, const void *pixels, size_t count,
                  union texel *texels);
