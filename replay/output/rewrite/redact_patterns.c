/* What takes the place of secret data. */
#include "core/api/pixel_codec.h"
#include "replay/output/rewrite/redaction.h"

#define CHECK_SIDE 16

struct pixel_layout pattern_layout(const struct redaction *redaction, uint32_t index,
                                   const struct call *call, int arg) {
    const struct capture *capture = redaction->graph->capture;
    struct pixel_store store = unpack_follower_store(&redaction->unpacking, capture, index);
    if (call->info->args[arg].shape != SHAPE_PIXELS ||
        unpack_follower_is_tight(&redaction->unpacking, capture, index, call))
        store = (struct pixel_store){.alignment = 1};
    struct pixel_layout layout = call_pixel_layout_under(call, &store);
    /* Rows that overlap have no gaps to clear, and would be visited without end. */
    bool is_apart = layout.row_stride >= layout.row_size &&
                    (!store.image_height ||
                     store.image_height >= (size_t)call_named_integer(call, "height", 0));
    return call->sizes[arg] - layout.total <= 1 && is_apart ? layout : (struct pixel_layout){0};
}

static size_t row_start(const struct call *call, struct pixel_layout layout, size_t row) {
    size_t height = (size_t)call_named_integer(call, "height", 1);
    return layout.first + row / height * layout.image_stride + row % height * layout.row_stride;
}

static size_t row_count(const struct call *call, struct pixel_layout layout) {
    return layout.total ? (size_t)(call_named_integer(call, "height", 1) *
                                   call_named_integer(call, "depth", 1))
                        : 0;
}

/* White and blue checks, or the far plane. Compressed blocks become zeros, and bitmaps stripes. */
void pattern_fill_image(struct call *call, int arg, struct pixel_layout layout) {
    GLenum format = (GLenum)call_named_integer(call, "format", GL_RGBA),
           type = (GLenum)call_named_integer(call, "type", 0);
    size_t pixel = pixel_size(format, type), rows = row_count(call, layout);
    union texel texels[2] = {{.f = {1, 1, 1, 1}}, {.f = {0, 0, 1, 1}}};
    uint8_t colors[2 * sizeof(union texel)], *data = call->args[arg].p;
    memset(data, rows && !pixel ? 0x33 : 0, call->sizes[arg]);
    if (!rows || !pixel)
        return;
    if (pixel_has_depth(format) || pixel_has_stencil(format)) {
        texels[0] = texels[1] = (union texel){.f = {1}};
    } else if (pixel_class(format, type) != TEXEL_FLOAT) {
        texels[0] = (union texel){.u = {1, 1, 1, 1}};
        texels[1] = (union texel){.u = {0, 0, 1, 1}};
    }
    pixel_pack(format, type, texels, 2, colors);
    for (size_t y = 0; y < rows; y++) {
        uint8_t *row = data + row_start(call, layout, y);
        for (size_t x = 0; x < layout.row_size / pixel; x++)
            memcpy(row + x * pixel, colors + (x / CHECK_SIDE + y / CHECK_SIDE) % 2 * pixel, pixel);
    }
}

bool pattern_clear_gaps(struct call *call, int arg, struct pixel_layout layout) {
    size_t rows = row_count(call, layout), done = 0;
    for (size_t y = 0; y < rows; y++) {
        size_t start = row_start(call, layout, y);
        memset((uint8_t *)call->args[arg].p + done, 0, start - done);
        done = start + layout.row_size;
    }
    return done > rows * layout.row_size;
}

/* Stripes for pixels. Anything else gets zeros, which are safe as indices and as counts. */
void pattern_fill_buffer(struct call *call, int arg, bool holds_pixels) {
    uint8_t *data = call->args[arg].p;
    for (size_t i = 0; i < call->sizes[arg]; i++)
        data[i] = !holds_pixels ? 0 : i / 64 % 2 ? 0x40 : 0xc0;
}
