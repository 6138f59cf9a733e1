#include "core/api/upload.h"
#include "core/api/texture_target.h"
#include <string.h>

int upload_argument(const struct call_info *info) {
    int last = info->arg_count - 1;
    /* A pixel map's values have a type, and are no image. */
    return last >= 0 &&
                   (info->args[last].shape == SHAPE_PIXELS ||
                    info->args[last].shape == SHAPE_UNPACK_BYTES) &&
                   info->args[last].element_size <= 1
               ? last
               : -1;
}

static size_t block_bytes(const struct call *call, int index) {
    int64_t size = call->args[call->info->args[index].count_index].i;
    return size > 0 ? (size_t)size : 0;
}

struct pixel_layout upload_layout(const struct call *call, int index) {
    if (texture_is_proxy((uint64_t)call_named_integer(call, "target", 0)))
        return (struct pixel_layout){0};
    return call->info->args[index].shape == SHAPE_PIXELS
               ? call_pixel_layout(call, false)
               : call_block_layout(call, block_bytes(call, index));
}

struct pixel_layout upload_tight_layout(const struct call *call, int index) {
    if (call->info->args[index].shape == SHAPE_PIXELS)
        return call_pixel_layout_under(call, &(struct pixel_store){.alignment = 1});
    size_t size = block_bytes(call, index);
    return (struct pixel_layout){0, size, size, size, size, 1, 1, 0};
}

static bool has_even_rows(const struct pixel_layout *layout, size_t stride) {
    return !layout->first && !layout->lead_bits &&
           (layout->rows * layout->images == 1 || layout->row_stride == stride) &&
           (layout->images == 1 || layout->image_stride == layout->rows * stride);
}

static bool is_bitmap(const struct call *call) {
    return call->info->canonical == CALL_glBitmap ||
           call->info->canonical == CALL_glPolygonStipple ||
           call_named_integer(call, "type", 0) == GL_BITMAP;
}

bool upload_plan(struct upload *upload, const struct call *call, int index) {
    const struct pixel_layout from = upload_layout(call, index);
    *upload = (struct upload){call->args[index].p, from, from, .size = from.total};
    if (!from.total || from.total > CALL_MAX_DATA)
        return false;
    if (is_bitmap(call)) {
        upload->row_bits = (size_t)call_named_integer(call, "width", 32);
        upload->is_lsb_first = gl_integer(GL_UNPACK_LSB_FIRST);
    }
    if (has_even_rows(&from, from.row_size) && !(upload->row_bits % 8))
        return false;
    bool has_blocks = call->info->args[index].shape != SHAPE_PIXELS;
    size_t alignment = has_blocks ? 1 : (size_t)gl_integer(GL_UNPACK_ALIGNMENT);
    size_t padded =
        alignment > 1 ? (from.row_size + alignment - 1) / alignment * alignment : from.row_size;
    if (has_even_rows(&from, padded)) {
        upload->to.row_stride = padded;
        /* Mesa takes a texture's colour indices as one run, with the rows' padding in it. */
        return call->info->flags & CALL_RASTER ||
               call_named_integer(call, "format", 0) != GL_COLOR_INDEX;
    }
    size_t row_size = upload->row_bits ? (upload->row_bits + 7) / 8 : from.row_size;
    size_t total = upload_tight_layout(call, index).total;
    upload->to = (struct pixel_layout){0,     row_size,  row_size,    from.rows * row_size,
                                       total, from.rows, from.images, 0};
    upload->size = total + (total == from.total);
    upload->is_tight = true;
    return upload->size <= CALL_MAX_DATA;
}

static uint8_t bitmap_byte(const struct upload *upload, const uint8_t *row, size_t at) {
    unsigned lead = (unsigned)upload->from.lead_bits, first = row[at];
    unsigned next = at + 1 < upload->from.row_size ? row[at + 1] : 0;
    size_t left = upload->row_bits - 8 * at;
    unsigned spare = left < 8 ? 8 - (unsigned)left : 0;
    return (uint8_t)(upload->is_lsb_first ? (next << 8 | first) >> lead & 0xffu >> spare
                                          : (first << 8 | next) >> (8 - lead) & 0xffu << spare);
}

void upload_copy(const struct upload *upload, size_t offset, size_t size, uint8_t *out) {
    const struct pixel_layout *from = &upload->from, *to = &upload->to;
    size_t row = offset / to->row_stride, at = offset % to->row_stride;
    for (; size && row < from->rows * from->images; row++, at = 0) {
        const uint8_t *source = upload->pixels + from->first +
                                row / from->rows * from->image_stride +
                                row % from->rows * from->row_stride;
        size_t part = to->row_stride - at < size ? to->row_stride - at : size;
        size_t held = at >= to->row_size ? 0 : to->row_size - at < part ? to->row_size - at : part;
        for (size_t i = 0; upload->row_bits && i < held; i++)
            out[i] = bitmap_byte(upload, source, at + i);
        if (!upload->row_bits)
            memcpy(out, source + at, held);
        memset(out + held, 0, part - held);
        out += part;
        size -= part;
    }
    memset(out, 0, size);
}

bool upload_is_tight(const struct call *call, int index, size_t asked) {
    size_t size = call->sizes[index];
    if (size == NO_DATA || size == asked || !asked)
        return false;
    size_t tight = upload_tight_layout(call, index).total;
    return size == tight + (tight == asked);
}

struct pixel_layout upload_stored_layout(const struct call *call, int index) {
    struct pixel_layout asked = upload_layout(call, index);
    return upload_is_tight(call, index, asked.total) ? upload_tight_layout(call, index) : asked;
}
