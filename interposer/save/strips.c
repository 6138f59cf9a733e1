/* Saves a large colour image a few rows at a time. A copy of the whole would add its size to the
 * program's memory, and take longer to allocate than to fill. */
#include "core/api/call_size.h"
#include "core/api/pixel_codec.h"
#include "core/gl/image_get.h"
#include "interposer/save/objects.h"

/* Each strip is a round trip to a GPU, so they are not smaller than this. */
#define STRIP_BYTES ((size_t)1 << 20)
#define MIN_STRIPS 2

struct strips {
    const struct image *image;
    size_t row_size, start; /* of the rows that are held */
    struct bytes rows;
    bool has_failed;
};

static const void *get_part(void *data, size_t offset, size_t size) {
    struct strips *strips = data;
    const struct image *image = strips->image;
    if (offset + size > strips->start + strips->rows.size) {
        size_t first = offset / strips->row_size, left = (size_t)image->height - first;
        size_t count = STRIP_BYTES / strips->row_size + 2;
        count = count < left ? count : left;
        strips->start = first * strips->row_size;
        strips->rows.size = count * strips->row_size;
        gl.ReadPixels(0, (GLint)first, image->width, (GLsizei)count, image->format, image->type,
                      strips->rows.data);
        strips->has_failed |= gl_take_error() != GL_NO_ERROR;
    }
    return strips->rows.data + (offset - strips->start);
}

/* The formats that glReadPixels gives exactly wherever it takes them. */
static bool suits_strips(const struct image *image) {
    bool is_signed_normalized = pixel_class(image->format, image->type) == TEXEL_FLOAT &&
                                (image->type == GL_BYTE || image->type == GL_SHORT);
    return (image->format == GL_RGBA || image->format == GL_RG || image->format == GL_RED ||
            (image->format == GL_BGRA_EXT && !gl_is_desktop())) &&
           !is_signed_normalized && !image->row->block_size && !image->samples && !image->level &&
           !image->border && image->name && image->name != IMAGE_BOUND_TEXTURE &&
           image->target != GL_FRAMEBUFFER_DEFAULT;
}

bool save_in_strips(const struct image *image, const struct image *as) {
    if (!image->row || !suits_strips(image))
        return false;
    struct strips strips = {image, .row_size = (size_t)image->width *
                                               pixel_size(image->format, image->type)};
    size_t size = strips.row_size * (size_t)image->height;
    if (size < MIN_STRIPS * STRIP_BYTES || size > CALL_MAX_DATA ||
        !bytes_resize(&strips.rows, STRIP_BYTES + 2 * strips.row_size))
        return false;
    memset(strips.rows.data, 0, strips.rows.size);
    strips.rows.size = 0;
    gl_await_stores();
    GLuint framebuffer = image_attach_for_reading(image);
    bool converts = image_lift_srgb();
    gl_take_error();
    get_part(&strips, 0, 1);
    bool is_readable = !strips.has_failed;
    if (is_readable)
        stream_emit_from(
            &(struct call){&call_table[CALL_jgfxRestoreImage], .args = {{as->target},
                                                                        {as->name},
                                                                        {.i = as->level},
                                                                        {.i = as->layer},
                                                                        {.i = as->sample},
                                                                        {image->internal_format},
                                                                        {.i = image->width},
                                                                        {.i = image->height},
                                                                        {image->format},
                                                                        {image->type},
                                                                        {size}}},
            &(struct data_source){size, get_part, &strips});
    if (is_readable && strips.has_failed)
        stream_object_notice(NOTICE_CONTENTS_LOST, object_kind_of(as->target), as->name);
    if (converts)
        gl.Enable(GL_FRAMEBUFFER_SRGB);
    gl.DeleteFramebuffers(1, &framebuffer);
    bytes_finish(&strips.rows);
    return is_readable;
}
