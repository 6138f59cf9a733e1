#include "core/gl/picture.h"
#include "core/gl/image.h"
#include "core/api/pixel_codec.h"
#include "core/gl/window_buffer.h"

/* Float targets cannot be read as bytes. They are clamped, as a display would clamp them. */
static bool read_floats(struct image *image, struct bytes *pixels) {
    image->type = GL_FLOAT;
    if (!image_read_framebuffer(image, pixels))
        return false;
    pixels->size /= sizeof(float);
    for (size_t pixel = 0; pixel < pixels->size / 4; pixel++) {
        union texel texel = ((const union texel *)pixels->data)[pixel];
        for (int i = 0; i < 4; i++)
            texel.f[i] = texel.f[i] > 1 ? 1 : texel.f[i] > 0 ? texel.f[i] : 0;
        pixel_pack(GL_RGBA, GL_UNSIGNED_BYTE, &texel, 1, pixels->data + pixel * 4);
    }
    return true;
}

static bool read_bound(int width, int height, struct bytes *pixels) {
    struct image image = {
        .width = width, .height = height, .format = GL_RGBA, .type = GL_UNSIGNED_BYTE};
    bool was_read = image_read_framebuffer(&image, pixels) || read_floats(&image, pixels);
    gl_take_error();
    return was_read;
}

bool picture_read_window(bool is_front, int width, int height, struct bytes *pixels) {
    gl.BindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    GLenum chosen = window_read_begin(is_front);
    bool was_read = read_bound(width, height, pixels);
    window_read_end(chosen);
    gl_take_error();
    return was_read;
}

bool picture_read(bool is_window, int width, int height, struct bytes *pixels) {
    return is_window ? picture_read_window(false, width, height, pixels)
                     : read_bound(width, height, pixels);
}
