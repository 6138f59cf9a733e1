/* An upload as a picture. */
#include "core/api/upload.h"
#include "core/api/pixel_codec.h"
#include "core/api/texture_target.h"
#include "replay/analysis/data/data.h"
#include "replay/query/describe.h"
#include "replay/query/image.h"

#define STIPPLE_SIDE 32

static int side_of(const struct call *call, const char *name, int fallback) {
    int64_t side = call_named_integer(call, name, fallback);
    return side > 0 && side <= INT32_MAX ? (int)side : 0;
}

static bool is_set(GLenum desktop_state) {
    return profile_is_desktop(gl_context_kind().profile) && gl_integer(desktop_state);
}

static void append_bits(struct bytes *pixels, const uint8_t *row, size_t lead, int width) {
    bool is_lowest_first = is_set(GL_UNPACK_LSB_FIRST);
    for (size_t bit = lead; bit < lead + (size_t)width; bit++) {
        uint8_t value = row[bit / 8] >> (is_lowest_first ? bit % 8 : 7 - bit % 8) & 1 ? 255 : 0;
        bytes_append(pixels, &value, 1);
    }
}

/* Within each component, or each word of a packed type. */
static void swap_bytes(struct bytes *pixels, GLenum type) {
    size_t size = pixel_size(GL_RED, type) < 4 ? pixel_size(GL_RED, type) : 4;
    for (size_t at = 0; size > 1 && at + size <= pixels->size; at += size) {
        for (size_t i = 0; i < size / 2; i++) {
            uint8_t byte = pixels->data[at + i];
            pixels->data[at + i] = pixels->data[at + size - 1 - i];
            pixels->data[at + size - 1 - i] = byte;
        }
    }
}

static bool unpack(struct workspace *workspace, const struct opened_data *data, struct image *image,
                   struct bytes *pixels) {
    const struct call *call = &data->decoded.call;
    bool is_saved = call->info->id == CALL_jgfxRestoreImage;
    struct pixel_layout layout =
        is_saved ? call_pixel_layout_under(call, &(struct pixel_store){.alignment = 1})
        : upload_argument(call->info) < 0 ? call_pixel_layout(call, false)
                                          : upload_stored_layout(call, upload_argument(call->info));
    if (!layout.total || layout.total > data->contents.size)
        return query_fail(workspace, "those bytes make no picture that jgfx knows.");
    image->internal_format = image->format = (GLenum)call_named_integer(call, "format", GL_RGBA);
    image->type = (GLenum)call_named_integer(call, "type", GL_BITMAP);
    const uint8_t *start =
        data->contents.data + layout.first + (size_t)image->layer * layout.image_stride;
    for (size_t y = 0; y < (size_t)image->height; y++) {
        if (image->type == GL_BITMAP)
            append_bits(pixels, start + y * layout.row_stride, layout.lead_bits, image->width);
        else
            bytes_append(pixels, start + y * layout.row_stride, layout.row_size);
    }
    if (image->type == GL_BITMAP) {
        image->internal_format = GL_BITMAP;
        image->format = GL_RED;
        image->type = GL_UNSIGNED_BYTE;
    } else if (!is_saved && is_set(GL_UNPACK_SWAP_BYTES)) {
        swap_bytes(pixels, image->type);
    }
    return !pixels->failed;
}

/* The driver decodes blocks, so their picture is that part of the texture after the call. */
static bool read_back(struct workspace *workspace, const struct opened_data *data,
                      struct image *image, struct bytes *pixels) {
    const struct call *call = &data->decoded.call;
    GLenum target = (GLenum)call_named_integer(call, "target", 0);
    int64_t x = side_of(call, "xoffset", 0), y = side_of(call, "yoffset", 0),
            layer = texture_is_face(target) ? target - GL_TEXTURE_CUBE_MAP_POSITIVE_X
                                            : (int64_t)side_of(call, "zoffset", 0) + image->layer;
    struct bindings bindings;
    struct image whole;
    struct bytes read = {0};
    player_seek(workspace->player, data->call + 1);
    bindings_enter(&bindings);
    bool was_read = !capture_call(workspace->capture, data->call)->error &&
                    !player_skips(workspace->player, data->call) && layer < INT32_MAX &&
                    image_describe_texture(&whole, texture_target_of(target), data->texture,
                                           side_of(call, "level", 0), (int)layer);
    bindings_leave(&bindings);
    was_read = was_read && x + image->width <= whole.width && y + image->height <= whole.height &&
               query_read_image(workspace->player, &whole, &read);
    if (was_read) {
        size_t size = pixel_size(whole.format, whole.type);
        for (int64_t row = y; row < y + image->height; row++)
            bytes_append(pixels, read.data + (size_t)(row * whole.width + x) * size,
                         (size_t)image->width * size);
        image->format = whole.format;
        image->type = whole.type;
        image->internal_format = (GLenum)call_named_integer(
            call, "format", call_named_integer(call, "internalformat", 0));
    }
    bytes_finish(&read);
    return (was_read && !pixels->failed) ||
           query_fail(workspace, "those blocks did not reach their texture in this "
                                 "replay, so they have no picture.");
}

bool data_add_image(struct workspace *workspace, const struct opened_data *data, json_t *answer) {
    const struct call *call = &data->decoded.call;
    int square = call->info->canonical == CALL_glPolygonStipple ? STIPPLE_SIDE : 1;
    int64_t layer = query_number(workspace, "layer", 0);
    struct image image = {.width = side_of(call, "width", square),
                          .height = side_of(call, "height", square),
                          .layers = side_of(call, "depth", 1)};
    struct bytes pixels = {0};
    if ((data->kind != DATA_PIXELS && data->kind != DATA_BLOCKS) ||
        !player_has_context(workspace->player) || !image.width || !image.height)
        return query_fail(workspace, "that data is no picture.");
    if (layer >= image.layers)
        return query_fail(workspace, "that upload has no layer %lld.", (long long)layer);
    /* A short row length makes rows overlap, so few bytes can stand for any number of pixels. */
    if ((int64_t)image.width * image.height > (int64_t)PLAYER_MAX_SIDE * PLAYER_MAX_SIDE)
        return query_fail(workspace, "a picture has at most %d by %d pixels.", PLAYER_MAX_SIDE,
                          PLAYER_MAX_SIDE);
    image.layer = (int)layer;
    bool is_fine =
        (data->kind == DATA_BLOCKS ? read_back : unpack)(workspace, data, &image, &pixels) &&
        query_encode_image(workspace, &image, &pixels, answer);
    describe_image(answer, &image);
    bytes_finish(&pixels);
    return is_fine;
}
