// The contents of textures: uploads, pixel-store state, copies and mipmaps.
#include <stdlib.h>
#include <string.h>

#include "operations.h"

struct region {
    int level, z, depth;
    struct rectangle area;
};

static bool is_volume(const struct image *texture) {
    return texture->shape == SHAPE_3D || texture->shape == SHAPE_ARRAY;
}

static bool is_compressed(const struct image *texture) {
    return texture->format->flags & FORMAT_COMPRESSED;
}

static struct region whole_level(const struct image *texture, int level) {
    int width = texture->width >> level, height = texture->height >> level;
    return (struct region){
        .level = level,
        .depth = is_volume(texture) ? texture_layers(texture, level) : 1,
        .area = {0, 0, width ? width : 1, height ? height : 1},
    };
}

// Exact, so that a memory checker catches a debugger that reads too much.
static int upload_size(const struct image *texture, const struct region *region) {
    int bytes = texture->format->bytes, width = region->area.width, height = region->area.height;
    if (is_compressed(texture))
        return (width + 3) / 4 * ((height + 3) / 4) * region->depth * bytes;

    int alignment = current->unpack.alignment;
    int row = (current->unpack.row_length ? current->unpack.row_length : width) * bytes;
    row = (row + alignment - 1) / alignment * alignment;
    int rows = current->unpack.skip_rows + height - 1;
    if (is_volume(texture))
        rows += (current->unpack.image_height ? current->unpack.image_height : height) *
                (current->unpack.skip_images + region->depth - 1);
    return rows * row + (current->unpack.skip_pixels + width) * bytes;
}

// Keeps the bound unpack buffer if it can supply these pixels, and otherwise unbinds it.
static bool settle_unpack_buffer(const struct format *format, int end) {
    struct buffer *buffer = current->unpack_buffer;
    if (!buffer)
        return false;
    bool floats = format->type == GL_FLOAT || format->type == GL_HALF_FLOAT;
    bool float_depth = format->internal == GL_DEPTH_COMPONENT32F;
    if (end <= buffer->size && !float_depth && (!floats || buffer->contents == HOLDS_TAME_WORDS)) {
        buffer_make_usable(buffer);
        return true;
    }
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
    current->unpack_buffer = NULL;
    return false;
}

static void *make_pixels(const struct format *format, int size) {
    void *pixels = malloc(size);
    if (!pixels)
        fail("out of memory");
    // Drivers differ on whether they clamp float depth, so it stays between 0 and 1.
    if (format->internal == GL_DEPTH_COMPONENT32F)
        random_floats(pixels, size / 4);
    else
        random_fill_tame(pixels, size);
    return pixels;
}

static void define_image(const struct image *texture, const struct region *region, int size,
                         const void *pixels) {
    const struct format *format = texture->format;
    GLenum target = texture_image_target(texture, region->z);
    int level = region->level, width = region->area.width, height = region->area.height;
    if (is_compressed(texture) && is_volume(texture))
        glCompressedTexImage3D(target, level, format->internal, width, height, region->depth, 0,
                               size, pixels);
    else if (is_compressed(texture))
        glCompressedTexImage2D(target, level, format->internal, width, height, 0, size, pixels);
    else if (is_volume(texture))
        glTexImage3D(target, level, format->internal, width, height, region->depth, 0,
                     format->layout, format->type, pixels);
    else
        glTexImage2D(target, level, format->internal, width, height, 0, format->layout,
                     format->type, pixels);
}

static void update_image(const struct image *texture, const struct region *region, int size,
                         const void *pixels) {
    const struct format *format = texture->format;
    GLenum target = texture_image_target(texture, region->z);
    struct rectangle area = region->area;
    if (is_compressed(texture) && is_volume(texture))
        glCompressedTexSubImage3D(target, region->level, area.x, area.y, region->z, area.width,
                                  area.height, region->depth, format->internal, size, pixels);
    else if (is_compressed(texture))
        glCompressedTexSubImage2D(target, region->level, area.x, area.y, area.width, area.height,
                                  format->internal, size, pixels);
    else if (is_volume(texture))
        glTexSubImage3D(target, region->level, area.x, area.y, region->z, area.width, area.height,
                        region->depth, format->layout, format->type, pixels);
    else
        glTexSubImage2D(target, region->level, area.x, area.y, area.width, area.height,
                        format->layout, format->type, pixels);
}

static void upload(const struct image *texture, const struct region *region, bool define) {
    int size = upload_size(texture, region), offset = 16 * random_below(8);
    void *memory = NULL;
    if (!settle_unpack_buffer(texture->format, offset + size))
        memory = make_pixels(texture->format, size);
    (define ? define_image : update_image)(texture, region, size,
                                           memory ? memory : as_pointer(offset));
    free(memory);
}

void texture_define(struct image *texture) {
    GLenum target = texture_target(texture), internal = texture->format->internal;
    if (texture->immutable && is_volume(texture))
        glTexStorage3D(target, texture->levels, internal, texture->width, texture->height,
                       texture->layers);
    else if (texture->immutable)
        glTexStorage2D(target, texture->levels, internal, texture->width, texture->height);

    for (int level = 0; level < texture->levels; level++) {
        struct region region = whole_level(texture, level);
        for (; region.z < texture_layers(texture, level); region.z += region.depth)
            upload(texture, &region, !texture->immutable);
    }
}

static void update_texture(void) {
    struct image *texture = texture_pick();
    struct region region =
        whole_level(texture, random_chance(60) ? 0 : random_below(texture->levels));
    region.z = random_below(texture_layers(texture, region.level));
    if (is_volume(texture))
        region.depth = random_between(1, region.depth - region.z);
    if (!is_compressed(texture)) {
        region.area = random_rectangle(region.area.width, region.area.height);
    } else if (region.area.width > 4) {
        region.area.x = 4;
        region.area.width -= 4;
    }
    texture_bind_anywhere(texture);
    upload(texture, &region, false);
}

// Between two textures where the pool has a pair, or else between the halves of one.
static void copy_texture(void) {
    const struct image *source = texture_pick(), *destination = source;
    if (is_compressed(source))
        return;
    for (int i = 0; i < LENGTH(current->textures); i++) {
        const struct image *other = current->textures[i];
        if (other && other != source && other->format == source->format)
            destination = other;
    }
    int width = source->width < destination->width ? source->width : destination->width;
    int height = source->height < destination->height ? source->height : destination->height;
    int source_layer = random_below(source->layers);
    int destination_layer = random_below(destination->layers);
    glCopyImageSubData(source->name, texture_target(source), 0, 0, 0, source_layer,
                       destination->name, texture_target(destination), 0, width / 2, 0,
                       destination_layer, width / 2, height, 1);
}

// For formats that cannot be filtered or rendered to, this is one more way to fail.
static void generate_mipmaps(void) {
    struct image *texture = texture_pick();
    // Mesa 22 leaves the new levels of a signed texture black unless it has been sampled before.
    if (!is_compressed(texture) && texture->format->type != GL_BYTE)
        glGenerateMipmap(texture_bind_anywhere(texture));
}

static void set_unpack_state(void) {
    memset(&current->unpack, 0, sizeof(current->unpack));
    current->unpack.alignment = ONE_OF(1, 2, 4, 8);
    // The skips must fit beside the largest image.
    if (random_chance(40)) {
        current->unpack.row_length = 2 * ATTACHMENT_SIZE + random_between(3, 6);
        current->unpack.skip_pixels = random_below(4);
    }
    if (random_chance(40)) {
        current->unpack.image_height = 2 * ATTACHMENT_SIZE + random_between(2, 4);
        current->unpack.skip_rows = random_below(3);
        current->unpack.skip_images = random_below(2);
    }
    glPixelStorei(GL_UNPACK_ALIGNMENT, current->unpack.alignment);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, current->unpack.row_length);
    glPixelStorei(GL_UNPACK_IMAGE_HEIGHT, current->unpack.image_height);
    glPixelStorei(GL_UNPACK_SKIP_PIXELS, current->unpack.skip_pixels);
    glPixelStorei(GL_UNPACK_SKIP_ROWS, current->unpack.skip_rows);
    glPixelStorei(GL_UNPACK_SKIP_IMAGES, current->unpack.skip_images);
}

static void bind_unpack_buffer(void) {
    struct buffer *buffer = buffer_pick(ONE_OF(HOLDS_TAME_WORDS, HOLDS_PIXELS));
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffer->name);
    current->unpack_buffer = buffer;
}

const struct operation texture_image_operations[] = {
    OPERATION(24, update_texture),     OPERATION(10, copy_texture),
    OPERATION(2, generate_mipmaps),    OPERATION(10, set_unpack_state),
    OPERATION(10, bind_unpack_buffer), OPERATIONS_END,
};
