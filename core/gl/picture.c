#include "core/gl/picture.h"
#include "core/gl/image.h"
#include "core/api/pixel_codec.h"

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

bool picture_read(bool is_window, int width, int height, struct bytes *pixels) {
    struct image image = {
        .width = width, .height = height, .format = GL_RGBA, .type = GL_UNSIGNED_BYTE};
    if (is_window)
        gl.BindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    bool is_hidden = is_window && gl_integer(GL_READ_BUFFER) == GL_NONE;
    if (is_hidden)
        gl.ReadBuffer(GL_BACK);
    bool was_read = image_read_framebuffer(&image, pixels) || read_floats(&image, pixels);
    if (is_hidden)
        gl.ReadBuffer(GL_NONE);
    gl_take_error();
    return was_read;
}
