#include "core/gl/image_part.h"
#include "core/api/pixel_codec.h"

static bool blit_from_window(int x, int y, const struct image *copy) {
    GLuint framebuffer;
    gl.GenFramebuffers(1, &framebuffer);
    gl.BindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    image_attach(copy, GL_DRAW_FRAMEBUFFER);
    gl.BlitFramebuffer(x, y, x + copy->width, y + copy->height, 0, 0, copy->width, copy->height,
                       image_buffer_bits(copy), GL_NEAREST);
    bool was_copied = !gl_take_error();
    gl.DeleteFramebuffers(1, &framebuffer);
    return was_copied;
}

static bool read_copy(struct image_reader *reader, const struct image *part, int x, int y,
                      struct bytes *pixels) {
    struct image copy = {0};
    bool was_read = !part->row->block_size && image_create_scratch(part, &copy);
    if (was_read && part->target == GL_FRAMEBUFFER_DEFAULT)
        was_read = blit_from_window(x, y, &copy);
    else if (was_read)
        gl.CopyImageSubData(part->name, part->target, part->level, x, y, part->layer, copy.name,
                            copy.target, 0, 0, 0, 0, part->width, part->height, 1);
    was_read = !gl_take_error() && was_read && image_read(reader, &copy, pixels);
    gl.DeleteTextures(1, &copy.name);
    return was_read;
}

static void cut(struct bytes *pixels, const struct image *image, int x, int y, int width,
                int height) {
    size_t size = pixel_size(image->format, image->type), row_size = (size_t)width * size;
    for (size_t row = 0; row < (size_t)height; row++)
        memmove(pixels->data + row * row_size,
                pixels->data + (((size_t)y + row) * (size_t)image->width + (size_t)x) * size,
                row_size);
    pixels->size = (size_t)height * row_size;
}

bool image_read_part(struct image_reader *reader, const struct image *image, int x, int y,
                     int width, int height, struct bytes *pixels) {
    struct image part = *image;
    part.width = width;
    part.height = height;
    if (width == image->width && height == image->height)
        return image_read(reader, image, pixels);
    /* A copy keeps every bit, whatever the format. A window's colours can be multisampled. */
    bool is_window_color =
        image->target == GL_FRAMEBUFFER_DEFAULT && image_buffer_bits(image) == GL_COLOR_BUFFER_BIT;
    gl_await_stores();
    if (image->row && !image->border &&
        ((is_window_color && image_read_pixels_at(&part, x, y, pixels)) ||
         read_copy(reader, &part, x, y, pixels) || image_read_pixels_at(&part, x, y, pixels)))
        return true;
    if (!image_read(reader, image, pixels))
        return false;
    cut(pixels, image, x, y, width, height);
    return true;
}
