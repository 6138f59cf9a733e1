#include "replay/output/report/true_values.h"
#include "core/base/hash.h"
#include "replay/output/report/pictures.h"
#include <zlib.h>

/* As in page/readout.js. */
#define TILE_SIDE 128

static uint32_t bits_at(const struct pixels *pixels, int x, int y, char channel) {
    const char *order = "rgba", *found = strchr(order, channel);
    size_t index = ((size_t)y * (size_t)pixels->width + (size_t)x) * (size_t)pixels->stride +
                   (found ? (size_t)(found - order) : 0);
    return pixels->encoding == ENCODING_RGBA8 ? ((const uint8_t *)pixels->values)[index]
                                              : ((const uint32_t *)pixels->values)[index];
}

/* Neighbours differ little, and only in their low bytes. So each value is stored less the one
 * before, with each byte of each channel in a plane of its own. */
static void split_into_planes(struct bytes *planes, const struct pixels *pixels,
                              struct pixel_block tile) {
    size_t count = (size_t)(tile.right - tile.left) * (size_t)(tile.bottom - tile.top),
           size = pixels->encoding == ENCODING_RGBA8 ? 1 : 4;
    uint8_t *out = bytes_resize(planes, count * size * strlen(pixels->channels));
    for (const char *channel = pixels->channels; out && *channel; channel++) {
        uint32_t before = 0;
        for (int y = tile.top; y < tile.bottom; y++) {
            for (int x = tile.left; x < tile.right; x++, out++) {
                uint32_t bits = bits_at(pixels, x, y, *channel);
                for (size_t byte = 0; byte < size; byte++)
                    out[byte * count] = (uint8_t)((bits - before) >> 8 * byte);
                before = bits;
            }
        }
        out += (size - 1) * count;
    }
}

static bool write_record(struct true_values *values, uint64_t hash) {
    uLongf size = compressBound(values->planes.size);
    size_t before = values->records->size;
    if (!bytes_resize(&values->packed, size) ||
        compress2(values->packed.data, &size, values->planes.data, values->planes.size,
                  Z_BEST_SPEED) != Z_OK)
        return false;
    records_add(values->records,
                json_pack("{s:o,s:o}", "tile", records_name(hash), "zlib",
                          records_base64(values->packed.data, size, &values->planes)));
    values->spent += values->records->size - before;
    return map_put(&values->stored, hash, true);
}

static json_t *add_tile(struct true_values *values, const struct pixels *pixels,
                        struct pixel_block tile, size_t budget) {
    bool is_marked = values->marked_x >= tile.left && values->marked_x < tile.right &&
                     values->marked_y >= tile.top && values->marked_y < tile.bottom;
    split_into_planes(&values->planes, pixels, tile);
    if (values->planes.failed)
        return json_null();
    uint64_t hash = hash_bytes(values->planes.data, values->planes.size, 0);
    return map_get(&values->stored, hash) ||
                   ((is_marked || values->spent < budget) && write_record(values, hash))
               ? records_name(hash)
               : json_null();
}

static int tile_end(int start, int length) {
    return start + TILE_SIDE < length ? start + TILE_SIDE : length;
}

json_t *true_values_add(struct true_values *values, const struct pixels *pixels, size_t budget) {
    json_t *tiles = json_array();
    for (int y = 0; y < pixels->height; y += TILE_SIDE) {
        for (int x = 0; x < pixels->width; x += TILE_SIDE) {
            struct pixel_block tile = {x, y, tile_end(x, pixels->width),
                                       tile_end(y, pixels->height)};
            json_t *before = json_array_get(tiles, json_array_size(tiles) - 1);
            bool repeats = json_is_string(before) && tile.right == x + TILE_SIDE &&
                           pixels_repeat(pixels, tile, TILE_SIDE, 0);
            json_array_append_new(tiles, repeats ? json_incref(before)
                                                 : add_tile(values, pixels, tile, budget));
        }
    }
    return tiles;
}

void true_values_finish(struct true_values *values) {
    map_finish(&values->stored);
    bytes_finish(&values->planes);
    bytes_finish(&values->packed);
}
