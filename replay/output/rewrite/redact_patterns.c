/* What takes the place of secret data. */
#include "core/api/pixel_codec.h"
#include "replay/output/rewrite/redaction.h"
#include <math.h>

#define CHECK_SIDE 16
#define OBJECT_STORE UINT32_MAX

/* The store of a context, or of the object that is being restored. */
static uint64_t store_key(const struct redaction *redaction, uint32_t index, GLenum name) {
    uint32_t context = capture_call(redaction->graph->capture, index)->context;
    return (uint64_t)(redaction->is_in_object ? OBJECT_STORE : context) << 32 | name;
}

static const GLenum store_names[] = {GL_UNPACK_ALIGNMENT,    GL_UNPACK_ROW_LENGTH,
                                     GL_UNPACK_SKIP_ROWS,    GL_UNPACK_SKIP_PIXELS,
                                     GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_SKIP_IMAGES};

static void put(struct redaction *redaction, uint64_t key, uint64_t value) {
    redaction->is_out_of_memory |= !map_put(&redaction->pixel_stores, key, value);
}

static void forget_store(struct redaction *redaction, uint64_t context) {
    put(redaction, context << 32 | GL_CLIENT_ATTRIB_STACK_DEPTH, 0);
    for (size_t i = 0; i < COUNT_OF(store_names); i++)
        put(redaction, context << 32 | store_names[i], 0);
}

/* A level of glPushClientAttrib's stack has its number above the names, which have 16 bits. */
static void follow_stack(struct redaction *redaction, uint32_t index, const struct call *call) {
    const struct map *stores = &redaction->pixel_stores;
    bool is_push = call->info->canonical == CALL_glPushClientAttrib;
    uint64_t depth_key = store_key(redaction, index, GL_CLIENT_ATTRIB_STACK_DEPTH),
             depth = map_get(stores, depth_key) + is_push, level = (depth & UINT16_MAX) << 16;
    if (!depth)
        return;
    put(redaction, depth_key, depth - !is_push);
    if (is_push)
        put(redaction, depth_key | level, call->args[0].u & GL_CLIENT_PIXEL_STORE_BIT);
    for (size_t i = 0; map_get(stores, depth_key | level) && i < COUNT_OF(store_names); i++) {
        uint64_t key = store_key(redaction, index, store_names[i]);
        put(redaction, is_push ? key | level : key, map_get(stores, is_push ? key : key | level));
    }
}

void pattern_follow_store(struct redaction *redaction, uint32_t index, const struct call *call) {
    enum call_id id = call->info->canonical;
    if (capture_call(redaction->graph->capture, index)->error)
        return;
    if (id == CALL_jgfxObject || id == CALL_jgfxObjectEnd) {
        redaction->is_in_object = id == CALL_jgfxObject;
        forget_store(redaction, OBJECT_STORE);
    } else if (id == CALL_jgfxContext) {
        forget_store(redaction, call->args[0].u);
    } else if (id == CALL_glPixelStorei || id == CALL_glPixelStoref) {
        put(redaction, store_key(redaction, index, (GLenum)call->args[0].u),
            (uint32_t)(id == CALL_glPixelStorei ? call->args[1].i : llrintf(call->args[1].f)));
    } else if (id == CALL_glPushClientAttrib || id == CALL_glPopClientAttrib) {
        follow_stack(redaction, index, call);
    }
}

struct pixel_layout pattern_layout(const struct redaction *redaction, uint32_t index,
                                   const struct call *call, int arg) {
#define STORED(name)                                                                               \
    map_get(&redaction->pixel_stores, store_key(redaction, index, GL_UNPACK_##name))
    struct pixel_store store = {STORED(ALIGNMENT),   STORED(ROW_LENGTH),   STORED(SKIP_ROWS),
                                STORED(SKIP_PIXELS), STORED(IMAGE_HEIGHT), STORED(SKIP_IMAGES)};
#undef STORED
    if (!store.alignment)
        store.alignment = redaction->is_in_object ? 1 : 4;
    if (call->info->args[arg].shape != SHAPE_PIXELS)
        store = (struct pixel_store){.alignment = 1};
    struct pixel_layout layout = call_pixel_layout_under(call, &store);
    /* Rows that overlap have no gaps to clear, and would be visited without end. */
    bool is_apart = layout.row_stride >= layout.row_size &&
                    (!store.image_height ||
                     store.image_height >= (size_t)call_named_integer(call, "height", 0));
    return layout.total == call->sizes[arg] && is_apart ? layout : (struct pixel_layout){0};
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
