/* Reads a content, one piece at a time. */
#include "core/gl/buffer.h"
#include "replay/analysis/diff/contents.h"
#include "replay/player/names.h"
#include "replay/player/unsaved.h"
#include "replay/query/image.h"

static bool read_elements(const struct content *content, struct bytes *data) {
    size_t size =
        content->count ? (content->count - 1) * content->stride + content->element_size : 0;
    bool was_read = true;
    bytes_resize(data, 0);
    if (content->memory) {
        bytes_append(data, content->memory, size);
    } else if (size) {
        GLuint previous = (GLuint)gl_integer(GL_COPY_READ_BUFFER_BINDING);
        gl.BindBuffer(GL_COPY_READ_BUFFER, content->host_name);
        was_read = buffer_read(GL_COPY_READ_BUFFER, (GLint64)content->offset, size, data);
        gl.BindBuffer(GL_COPY_READ_BUFFER, previous);
    }
    if (!was_read || data->failed || content->stride == content->element_size)
        return was_read && !data->failed;
    /* What lies between the elements is not read, and how far apart they are does not matter. */
    struct bytes tight = {0};
    for (size_t i = 0; i < content->count; i++)
        bytes_append(&tight, data->data + i * content->stride, content->element_size);
    bytes_finish(data);
    *data = tight;
    return !data->failed;
}

bool content_read(struct side *side, const struct content *content, struct piece *piece) {
    struct player *player = side_enter(side);
    const struct image *first = &content->image;
    if (!content_has_images(content))
        return read_elements(content, &piece->data);
    piece->image = *first;
    if (piece->level || piece->layer) {
        struct bindings bindings;
        bindings_enter(&bindings);
        if (!image_describe_texture(&piece->image, first->target, first->name,
                                    first->level + piece->level, piece->layer))
            piece->image = (struct image){0};
        bindings_leave(&bindings);
    }
    piece->image.sample = piece->sample;
    GLbitfield unsaved = unsaved_in_image(player, &piece->image);
    piece->is_unsaved = content->is_stencil || unsaved == image_buffer_bits(&piece->image)
                            ? unsaved & (content->is_stencil ? GL_STENCIL_BUFFER_BIT : unsaved)
                            : unsaved & GL_DEPTH_BUFFER_BIT;
    bytes_resize(&piece->data, 0);
    return !piece->image.width || query_read_image(player, &piece->image, &piece->data);
}

bool content_next(const struct content *content, struct piece *piece) {
    const struct image *image = &piece->image;
    if (!content_has_images(content) || !image->width)
        return false;
    if (image->target != GL_FRAMEBUFFER_DEFAULT && ++piece->sample < image->samples)
        return true;
    piece->sample = 0;
    if (content->has_all_layers && ++piece->layer < image->layers)
        return true;
    piece->layer = 0;
    return ++piece->level < content->levels;
}

uint32_t content_resource(struct side *side, const struct content *content, uint32_t call) {
    if (!content->object || !content->host_name)
        return NO_RESOURCE;
    return usage_lookup(usage_known(side->workspace), side->capture, content->object,
                        names_in_capture(side->player, content->object, content->host_name), call);
}
