// Procedural, tiling, mipmapped textures. Colour is stored as the square root of reflectance.
#ifndef GL_APP_TEXTURE_H
#define GL_APP_TEXTURE_H

#include <GLES3/gl3.h>

enum texture_pattern {
    TEXTURE_TILES,
    TEXTURE_MARBLE,
    TEXTURE_BRUSHED,
    TEXTURE_PATTERN_COUNT,
};

GLuint texture_create(enum texture_pattern pattern);

#endif
