#include "core/gl/tight_pixels.h"

const GLenum tight_pixels_names[TIGHT_PIXELS_NAME_COUNT] = {
    GL_UNPACK_ALIGNMENT,   GL_UNPACK_ROW_LENGTH,   GL_UNPACK_SKIP_ROWS,
    GL_UNPACK_SKIP_PIXELS, GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_SKIP_IMAGES};

void tight_pixels_enter(struct tight_pixels *saved) {
    for (int i = 0; i < TIGHT_PIXELS_NAME_COUNT; i++) {
        if ((saved->earlier[i] = gl_integer(tight_pixels_names[i])) != !i)
            gl.PixelStorei(tight_pixels_names[i], !i);
    }
}

void tight_pixels_leave(const struct tight_pixels *saved) {
    for (int i = 0; i < TIGHT_PIXELS_NAME_COUNT; i++) {
        if (saved->earlier[i] != !i)
            gl.PixelStorei(tight_pixels_names[i], saved->earlier[i]);
    }
}
