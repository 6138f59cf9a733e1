/* What takes the place of secret data. */
#include "core/api/pixel_codec.h"
#include "replay/output/rewrite/redaction.h"
#include <fnmatch.h>

#define CHECK_SIDE 16
/* NVIDIA's count of texture units. */
#define MAX_UNITS 192
#define OBJECT_STORE UINT32_MAX

/* The store of a context, or of the object that is being restored. */
static uint64_t store_key(const struct redaction *redaction, uint32_t index, GLenum name) {
    uint32_t context = capture_call(redaction->graph->capture, index)->context;
    return (uint64_t)(redaction->is_in_object ? OBJECT_STORE : context) << 32 | name;
}

static void forget_store(struct redaction *redaction, uint64_t context) {
    static const GLenum names[] = {GL_UNPACK_ALIGNMENT,    GL_UNPACK_ROW_LENGTH,
                                   GL_UNPACK_SKIP_ROWS,    GL_UNPACK_SKIP_PIXELS,
                                   GL_UNPACK_IMAGE_HEIGHT, GL_UNPACK_SKIP_IMAGES};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        map_put(&redaction->pixel_stores, context << 32 | names[i], 0);
}

void pattern_follow_store(struct redaction *redaction, uint32_t index, const struct call *call) {
    enum call_id id = call->info->canonical;
    if (id == CALL_jgfxObject || id == CALL_jgfxObjectEnd) {
        redaction->is_in_object = id == CALL_jgfxObject;
        forget_store(redaction, OBJECT_STORE);
    } else if (id == CALL_jgfxContext) {
        forget_store(redaction, call->args[0].u);
    } else if (id == CALL_glPixelStorei && !capture_call(redaction->graph->capture, index)->error) {
        redaction->is_out_of_memory |=
            !map_put(&redaction->pixel_stores, store_key(redaction, index, (GLenum)call->args[0].u),
                     (uint32_t)call->args[1].u);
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

/* White and blue checks, or the far plane. Compressed blocks become zeros. */
void pattern_fill_image(struct call *call, int arg, struct pixel_layout layout) {
    GLenum format = (GLenum)call_named_integer(call, "format", GL_RGBA),
           type = (GLenum)call_named_integer(call, "type", 0);
    size_t pixel = pixel_size(format, type), rows = row_count(call, layout);
    union texel texels[2] = {{.f = {1, 1, 1, 1}}, {.f = {0, 0, 1, 1}}};
    uint8_t colors[2 * sizeof(union texel)], *data = call->args[arg].p;
    memset(data, 0, call->sizes[arg]);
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

int pattern_first_value(const struct call_info *info) {
    for (int i = 0; i + 1 < info->arg_count; i++) {
        if (info->args[i].type != VALUE_LOCATION)
            continue;
        /* A count, and more, can stand between a location and its array. */
        return info->args[info->arg_count - 1].shape == SHAPE_SCALAR ? i + 1 : info->arg_count - 1;
    }
    if (info->arg_count < 2 || strcmp(info->args[0].name, "index") != 0)
        return -1;
    return fnmatch("glVertexAttrib?(I)[1-4]*", info->name, FNM_EXTMATCH) == 0 ? 1 : -1;
}

static uint32_t stand_in(uint32_t value, enum value_type type, bool keeps_units, bool *has_kept) {
    static const union texel one = {.f = {1}};
    bool stays = keeps_units && value < MAX_UNITS;
    *has_kept |= stays;
    return stays ? value : type == VALUE_FLOAT ? one.u[0] : 1;
}

/* Ones, since a shader may divide by a uniform or step by it. Samplers of two types on one unit
 * would make every draw fail. */
bool pattern_fill_values(struct call *call, bool keeps_units) {
    bool has_kept = false;
    keeps_units &= call_changes(call->info, PIECE_BIT(SAMPLER_UNITS));
    for (int i = pattern_first_value(call->info); i < call->info->arg_count; i++) {
        const struct arg_info *arg = &call->info->args[i];
        uint32_t *values = call->args[i].p;
        if (arg->shape == SHAPE_SCALAR)
            call->args[i].u =
                stand_in((uint32_t)call->args[i].u, arg->type, keeps_units, &has_kept);
        for (size_t at = 0; call->sizes[i] != NO_DATA && at < call->sizes[i] / sizeof *values; at++)
            values[at] = stand_in(values[at], arg->type, keeps_units, &has_kept);
    }
    return has_kept;
}
