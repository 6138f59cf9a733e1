/* What a program writes through a map is recorded by reading the map, which GL allows only with
 * GL_MAP_READ_BIT. So jgfx adds that bit, and keeps it from the program. */
#pragma once
#include "core/gl/buffer.h"

/* The state of the buffer that is bound to `target`, with the flags that the program gave. */
struct buffer_state readable_maps_asked(GLenum target);
