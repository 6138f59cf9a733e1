/* Has GL read the pixels of the next uploads with no gaps. How their bytes and bits are ordered
 * stays as it is. */
#pragma once
#include "core/api/gl.h"

#define TIGHT_PIXELS_NAME_COUNT 6
/* The unpack state that tells where pixels lie. The alignment comes first. */
extern const GLenum tight_pixels_names[TIGHT_PIXELS_NAME_COUNT];

struct tight_pixels {
    GLint earlier[TIGHT_PIXELS_NAME_COUNT];
};

void tight_pixels_enter(struct tight_pixels *saved);
void tight_pixels_leave(const struct tight_pixels *saved);
