/* What a program writes through a map is recorded by reading the map, which GL allows only with
 * GL_MAP_READ_BIT. So jgfx adds that bit, and keeps it from the program. */
#pragma once
#include "core/api/gl.h"

/* The GL_BUFFER_STORAGE_FLAGS_EXT or GL_BUFFER_ACCESS_FLAGS that the program gave the buffer bound
 * to `target`. */
GLbitfield readable_maps_asked(GLenum target, GLenum pname);
