#include "core/gl/image_get.h"
#include "core/api/pixel_codec.h"
#include "core/api/texture_target.h"
#include <string.h>

/* Bits that a format leaves unused must not carry stale memory into a capture. */
static bool make_room(struct bytes *pixels, size_t size) {
    return size <= INT32_MAX && bytes_resize(pixels, size) && memset(pixels->data, 0, size);
}

static bool get_level(const struct image *image, bool as_blocks, size_t size,
                      struct bytes *pixels) {
    GLenum face = texture_face_target(image->target, image->layer);
    if (!make_room(pixels, size))
        return false;
    if (as_blocks)
        gl.GetCompressedTexImage(face, image->level, pixels->data);
    else
        gl.GetTexImage(face, image->level, image->format, image->type, pixels->data);
    return !gl_take_error();
}

static bool get_named_layer(const struct image *image, bool as_blocks, size_t size,
                            struct bytes *pixels) {
    bool is_row = image->target == GL_TEXTURE_1D_ARRAY;
    GLint y = is_row ? image->layer : 0, z = is_row ? 0 : image->layer;
    if (!image->name || image->name == IMAGE_BOUND_TEXTURE || image->border ||
        gl_context_kind().version < 45 || !make_room(pixels, size))
        return false;
    if (as_blocks)
        gl.GetCompressedTextureSubImage(image->name, image->level, 0, y, z, image->width,
                                        image->height, 1, (GLsizei)size, pixels->data);
    else
        gl.GetTextureSubImage(image->name, image->level, 0, y, z, image->width, image->height, 1,
                              image->format, image->type, (GLsizei)size, pixels->data);
    return !gl_take_error();
}

/* The whole level is kept for as long as its layers are asked for in turn. */
static bool cut_layer(struct image_reader *reader, const struct image *image, bool as_blocks,
                      size_t size, struct bytes *pixels) {
    const struct image *last = &reader->cut_last;
    size_t total = size * (size_t)image->layers;
    bool is_held = reader->level.size == total && last->target == image->target &&
                   last->name == image->name && last->level == image->level &&
                   last->layer + 1 == image->layer;
    bool was_read = (is_held || get_level(image, as_blocks, total, &reader->level)) &&
                    bytes_resize(pixels, size);
    if (was_read)
        memcpy(pixels->data, reader->level.data + size * (size_t)image->layer, size);
    reader->cut_last = *image;
    if (!was_read || image->layer + 1 == image->layers)
        bytes_finish(&reader->level);
    return was_read;
}

/* A driver may widen 24 bits of depth through a float, and land just below the value. */
static void round_depths(struct bytes *pixels) {
    EACH_OF (uint32_t, depth, *pixels) {
        uint32_t stored = (uint32_t)(((uint64_t)*depth * 0xffffff + UINT32_MAX / 2) / UINT32_MAX);
        *depth = stored << 8 | stored >> 16;
    }
}

bool image_get(struct image_reader *reader, const struct image *image, bool as_blocks,
               struct bytes *pixels) {
    size_t size = as_blocks ? pixel_format_compressed_size(image->row, image->width, image->height)
                            : (size_t)image->width * (size_t)image->height *
                                  pixel_size(image->format, image->type);
    if (image->samples || image->target == GL_TEXTURE_BUFFER || !size || !gl_is_desktop())
        return false;
    image_bind_texture(image->target, image->name);
    gl_take_error();
    bool was_read = image->layers == 1 || image->target == GL_TEXTURE_CUBE_MAP
                        ? get_level(image, as_blocks, size, pixels)
                        : get_named_layer(image, as_blocks, size, pixels) ||
                              cut_layer(reader, image, as_blocks, size, pixels);
    if (was_read && image->internal_format == GL_DEPTH_COMPONENT24)
        round_depths(pixels);
    return was_read;
}
