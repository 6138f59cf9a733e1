/* Picks a way to read an image: glGetTexImage or glReadPixels where that is exact, else a compute
 * shader. */
#include "core/gl/image.h"
#include "core/gl/image_get.h"
#include "core/gl/image_override.h"
#include "core/gl/image_part.h"
#include "core/gl/image_sample.h"
#include "core/api/pixel_codec.h"
#include "core/api/texture_target.h"
#include "core/gl/window_buffer.h"
#include <string.h>

static bool read_pixels(const struct image *image, int x, int y, GLenum format, GLenum type,
                        struct bytes *out) {
    size_t size = (size_t)image->width * (size_t)image->height * pixel_size(format, type);
    if (!bytes_resize(out, size))
        return false;
    /* Bits that a format leaves unused must not carry stale memory into a capture. */
    memset(out->data, 0, size);
    bool converts = image_lift_srgb();
    gl_take_error();
    gl.ReadPixels(x, y, image->width, image->height, format, type, out->data);
    if (converts)
        gl.Enable(GL_FRAMEBUFFER_SRGB);
    return !gl_take_error();
}

/* Keeps the first `kept` bytes of each `size`. */
static void narrow(struct bytes *pixels, size_t size, size_t kept) {
    size_t count = pixels->size / size;
    for (size_t i = 0; kept < size && i < count; i++)
        memmove(pixels->data + i * kept, pixels->data + i * size, kept);
    pixels->size = count * kept;
}

static bool read_bound(const struct image *image, int x, int y, struct bytes *pixels) {
    GLenum format = image->format;
    gl_await_stores();
    if (gl.CheckFramebufferStatus(GL_READ_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
        return false;
    /* Drivers clamp signed normalized values to 0 on the way out. */
    if (pixel_class(format, image->type) == TEXEL_FLOAT &&
        (image->type == GL_BYTE || image->type == GL_SHORT))
        return false;
    if (read_pixels(image, x, y, format, image->type, pixels))
        return true;
    if (image->type != GL_UNSIGNED_BYTE ||
        (format != GL_RGB && format != GL_RG && format != GL_RED) ||
        !read_pixels(image, x, y, GL_RGBA, GL_UNSIGNED_BYTE, pixels))
        return false;
    narrow(pixels, 4, pixel_size(format, GL_UNSIGNED_BYTE));
    return true;
}

bool image_read_framebuffer(const struct image *image, struct bytes *pixels) {
    return read_bound(image, 0, 0, pixels);
}

static GLuint attach_to_new_framebuffer(const struct image *image, GLenum target) {
    GLuint framebuffer;
    gl.GenFramebuffers(1, &framebuffer);
    gl.BindFramebuffer(target, framebuffer);
    image_attach(image, target);
    return framebuffer;
}

/* In the window's place too, for QUIRK_WINDOW_USE_LOCKS_DISPLAY. Deleting it undoes that. */
GLuint image_attach_for_reading(const struct image *image) {
    return attach_to_new_framebuffer(
        image, gl_integer(GL_DRAW_FRAMEBUFFER_BINDING) ? GL_READ_FRAMEBUFFER : GL_FRAMEBUFFER);
}

static bool read_attached(const struct image *image, int x, int y, struct bytes *pixels) {
    if (image->samples || image->row->block_size || image->name == IMAGE_BOUND_TEXTURE)
        return false;
    GLuint framebuffer = image_attach_for_reading(image);
    bool was_read = read_bound(image, x, y, pixels);
    gl.DeleteFramebuffers(1, &framebuffer);
    return was_read;
}

/* Whether its size does not follow from the base level's, for QUIRK_STRAY_LEVEL_READS_EMPTY. */
static bool is_stray_level(const struct image *image) {
    if (!image->level || !gl_is_desktop())
        return false;
    image_bind_texture(image->target, image->name);
    GLint base = gl_texture_parameter(image->target, GL_TEXTURE_BASE_LEVEL);
    if (base < 0 || base >= 32 || image->level >= 32 || image->border)
        return false;
    GLint width = gl_level_parameter(texture_face_target(image->target, image->layer), base,
                                     GL_TEXTURE_WIDTH);
    GLint halved = base < image->level ? width >> (image->level - base)
                                       : image->width >> (base - image->level);
    return width && (halved ? halved : 1) != (base < image->level ? image->width : width);
}

static bool read_texture(struct image_reader *reader, const struct image *image,
                         struct bytes *pixels) {
    struct override saved;
    /* Compressed pixels are wanted as a shader sees them, and Mesa gets depths through floats. */
    bool gets_last = image->row->block_size || image->internal_format == GL_DEPTH_COMPONENT32 ||
                     is_stray_level(image);
    if ((!gets_last && image_get(reader, image, false, pixels)) ||
        read_attached(image, 0, 0, pixels))
        return true;
    struct override_plan plan = override_plan(image);
    if (override_cannot_be_mended(image, plan))
        return false;
    override_begin(&saved, image, plan.base);
    bool was_read = read_attached(image, 0, 0, pixels) || image_sample(reader, image, pixels);
    override_end(&saved, image);
    override_settle(reader, image, plan.spoils_depth);
    return was_read || (gets_last && image_get(reader, image, false, pixels));
}

static bool read_renderbuffer(struct image_reader *reader, const struct image *image,
                              struct bytes *pixels) {
    if (read_attached(image, 0, 0, pixels))
        return true;
    struct image copy;
    bool was_read = image_create_scratch(image, &copy) && image_copy(image, &copy) &&
                    read_texture(reader, &copy, pixels);
    gl.DeleteTextures(1, &copy.name);
    return was_read;
}

static void turn_over(struct bytes *pixels, int rows) {
    size_t row_size = pixels->size / (size_t)rows;
    for (uint8_t *low = pixels->data, *high = low + pixels->size - row_size; low < high;
         low += row_size, high -= row_size) {
        for (size_t i = 0; i < row_size; i++) {
            uint8_t held = low[i];
            low[i] = high[i];
            high[i] = held;
        }
    }
}

/* A copy of depth samples lies upside down, for QUIRK_WINDOW_DEPTH_ROUNDED. */
static bool read_window_copy(struct image_reader *reader, const struct image *image,
                             struct bytes *pixels) {
    bool is_turned = image->samples && pixel_has_depth(image->format), was_read = false;
    struct image copy;
    if (image_create_scratch(image, &copy)) {
        GLuint framebuffer = attach_to_new_framebuffer(&copy, GL_DRAW_FRAMEBUFFER);
        was_read = (is_turned ? image_blit_upside_down : image_blit)(image) &&
                   read_texture(reader, &copy, pixels);
        gl.DeleteFramebuffers(1, &framebuffer);
    }
    gl.DeleteTextures(1, &copy.name);
    if (was_read && is_turned)
        turn_over(pixels, image->height);
    return was_read;
}

static bool read_window(struct image_reader *reader, const struct image *image,
                        struct bytes *pixels) {
    gl.BindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    GLenum chosen = window_read_begin(image->is_front);
    bool was_read = (!image->samples && image_read_framebuffer(image, pixels)) ||
                    read_window_copy(reader, image, pixels);
    gl.BindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    window_read_end(chosen);
    return was_read;
}

bool image_read_pixels_at(const struct image *part, int x, int y, struct bytes *pixels) {
    if (part->target != GL_FRAMEBUFFER_DEFAULT)
        return read_attached(part, x, y, pixels);
    gl.BindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    GLenum chosen = window_read_begin(part->is_front);
    bool was_read = !part->samples && read_bound(part, x, y, pixels);
    window_read_end(chosen);
    return was_read;
}

bool image_read(struct image_reader *reader, const struct image *image, struct bytes *pixels) {
    bool was_read = false;
    gl_await_stores();
    if (image->row && image->target == GL_FRAMEBUFFER_DEFAULT)
        was_read = read_window(reader, image, pixels);
    else if (image->row && image->target == GL_RENDERBUFFER)
        was_read = read_renderbuffer(reader, image, pixels);
    else if (image->row)
        was_read = read_texture(reader, image, pixels);
    gl_take_error();
    return was_read;
}

/* ES cannot read blocks, but it can copy each into a pixel of an integer format of its size. */
static bool copy_blocks(const struct image *image, struct bytes *blocks) {
    const struct pixel_format *row = image->row;
    struct image words = {
        .width = (image->width + row->block_width - 1) / row->block_width,
        .height = (image->height + row->block_height - 1) / row->block_height,
        .row = pixel_format_find(row->block_size == 8 ? GL_RG32UI : GL_RGBA32UI),
    };
    words.internal_format = words.row->internal_format;
    words.format = words.row->format;
    words.type = words.row->type;
    struct override saved;
    struct image copy;
    struct override_plan plan = override_plan(image);
    if (image->name == IMAGE_BOUND_TEXTURE || override_cannot_be_mended(image, plan))
        return false;
    gl_await_stores();
    override_begin(&saved, image, plan.base);
    bool was_read = image_create_scratch(&words, &copy);
    if (was_read) {
        gl.CopyImageSubData(image->name, image->target, image->level, 0, 0, image->layer, copy.name,
                            copy.target, 0, 0, 0, 0, image->width, image->height, 1);
        was_read = !gl_take_error();
        GLuint framebuffer = attach_to_new_framebuffer(&copy, GL_READ_FRAMEBUFFER);
        was_read = was_read && read_pixels(&copy, 0, 0, GL_RGBA_INTEGER, GL_UNSIGNED_INT, blocks);
        gl.DeleteFramebuffers(1, &framebuffer);
    }
    if (was_read)
        narrow(blocks, sizeof(union texel), row->block_size);
    gl.DeleteTextures(1, &copy.name);
    override_end(&saved, image);
    struct image_reader reader = {0};
    override_settle(&reader, image, plan.spoils_depth);
    image_reader_finish(&reader);
    return was_read;
}

bool image_read_blocks(const struct image *image, struct bytes *blocks) {
    struct image_reader reader = {0};
    gl_await_stores();
    bool was_read = image_get(&reader, image, true, blocks) || copy_blocks(image, blocks);
    image_reader_finish(&reader);
    return was_read;
}
