#include "replay/output/report/pictures.h"
#include "core/base/hash.h"
#include "replay/output/report/report.h"
#include <inttypes.h>

#include <png.h>
#include <stdlib.h>
#include <string.h>

/* Browsers hold a page's data in one string, of at most 512 MB. */
#define MAX_RECORD_BYTES 200000000
/* To show a picture, the page paints each patch since the last whole one. That is at most 1,000
 * small patches, or 32 that cover it. */
#define MAX_EFFORT 1000
#define EFFORT_OF_FULL_PATCH 30
/* Along each side of a reduced pixel. */
#define SAMPLES 2
/* The side of a tile, in reduced pixels. What is known of a picture is the sum of its tiles'. */
#define TILE 32

struct tile {
    struct value_extent extent;
    bool is_opaque;
};

struct area {
    int x, y, width, height;
};

static int append_text(const char *text, size_t size, void *records) {
    bytes_append(records, text, size);
    return 0;
}

void records_add(struct bytes *records, json_t *record) {
    records->failed |= json_dump_callback(record, append_text, records,
                                          JSON_COMPACT | JSON_REAL_PRECISION(15)) != 0;
    bytes_append(records, "\n", 1);
    json_decref(record);
}

json_t *records_name(uint64_t hash) {
    return json_sprintf("%016" PRIx64, hash);
}

void pictures_init(struct pictures *pictures, struct bytes *records) {
    static const char start[] = "{\"picture\":\"";
    *pictures = (struct pictures){.records = records};
    for (size_t at = 0; at < records->size;) {
        const char *line = (const char *)records->data + at,
                   *end = memchr(line, '\n', records->size - at);
        if (!end)
            break;
        if (strncmp(line, start, sizeof start - 1) == 0)
            map_put(&pictures->stored, strtoull(line + sizeof start - 1, NULL, 16), MAX_EFFORT);
        at += (size_t)(end - line) + 1;
    }
}

void pictures_finish(struct pictures *pictures) {
    for (size_t i = 0; i < PICTURE_SLOTS; i++) {
        bytes_finish(&pictures->slots[i].tiles);
        bytes_finish(&pictures->slots[i].color.pixels);
        bytes_finish(&pictures->slots[i].alpha.pixels);
    }
    bytes_finish(&pictures->converted);
    bytes_finish(&pictures->patch);
    bytes_finish(&pictures->file);
    map_finish(&pictures->stored);
}

json_t *records_base64(const uint8_t *data, size_t size, struct bytes *room) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char *out = bytes_resize(room, (size + 2) / 3 * 4);
    for (size_t at = 0; out && at < size; at += 3) {
        uint32_t bits = (uint32_t)data[at] << 16 | (at + 1 < size ? data[at + 1] : 0u) << 8 |
                        (at + 2 < size ? data[at + 2] : 0u);
        for (size_t i = 0; i < 4; i++)
            *out++ = (char)(at + i > size ? '=' : digits[bits >> (18 - 6 * i) & 63]);
    }
    return out ? json_stringn_nocheck((const char *)room->data, room->size) : NULL;
}

/* Some of a picture's pixels, or all. */
struct raster {
    uint32_t *first;
    size_t stride;
};

static uint32_t *raster_at(struct raster raster, int x, int y) {
    return raster.first + (size_t)y * raster.stride + x;
}

static struct area changed_area(struct raster old, struct raster new, int width, int height) {
    int left = width, right = 0, top = height, bottom = 0;
    for (int y = 0; y < height; y++) {
        const uint32_t *before = raster_at(old, 0, y), *after = raster_at(new, 0, y);
        if (memcmp(before, after, (size_t)width * 4) == 0)
            continue;
        int first = 0, end = width;
        while (first < left && before[first] == after[first])
            first++;
        while (end > right && before[end - 1] == after[end - 1])
            end--;
        left = first, right = end, top = y < top ? y : top, bottom = y + 1;
    }
    return bottom ? (struct area){left, top, right - left, bottom - top} : (struct area){0};
}

/* With `old`, pixels that are as they were there become transparent. */
static json_t *describe_png(struct pictures *pictures, const struct raster *old, struct raster new,
                            struct area area) {
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)area.width,
                       .height = (png_uint_32)area.height,
                       .format = old ? PNG_FORMAT_RGBA : PNG_FORMAT_RGB};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    uint8_t *out = bytes_resize(&pictures->patch, PNG_IMAGE_SIZE(image) + 1);
    if (!out || !bytes_resize(&pictures->file, size) || pictures->records->size >= MAX_RECORD_BYTES)
        return NULL;
    for (int y = area.y; y < area.y + area.height; y++) {
        const uint32_t *before = old ? raster_at(*old, area.x, y) : NULL,
                       *after = raster_at(new, area.x, y);
        for (int x = 0; x < area.width; x++, out += old ? 4 : 3)
            memcpy(out, &(uint32_t){before && before[x] == after[x] ? 0 : after[x] | 255u << 24},
                   4);
    }
    return png_image_write_to_memory(&image, pictures->file.data, &size, 0, pictures->patch.data, 0,
                                     NULL)
               ? records_base64(pictures->file.data, size, &pictures->patch)
               : NULL;
}

/* A sum, so that a patch changes it by its own tiles'. `place` is where the raster lies. */
static uint64_t hash_tiles(struct raster raster, struct area place, struct area whole) {
    uint64_t sum = 0;
    for (int top = 0; top < place.height; top += TILE) {
        for (int left = 0; left < place.width; left += TILE) {
            uint32_t tile[TILE * TILE];
            size_t count = 0,
                   width = (size_t)(place.width - left < TILE ? place.width - left : TILE);
            for (int y = top; y < top + TILE && y < place.height; y++, count += width)
                memcpy(tile + count, raster_at(raster, left, y), width * 4);
            sum += hash_bytes(tile, count * 4,
                              (uint64_t)whole.width << 40 | (uint64_t)(place.y + top) << 20 |
                                  (uint64_t)(place.x + left));
        }
    }
    return sum;
}

/* Takes the reference. Without a `base`, the PNG is the whole picture. */
static bool write_record(struct pictures *pictures, uint64_t hash, const uint64_t *base, int x,
                         int y, json_t *png, uint64_t effort) {
    if (!png)
        return false;
    records_add(pictures->records,
                json_pack("{s:o,s:o*,s:i,s:i,s:o}", "picture", records_name(hash), "base",
                          base ? records_name(*base) : NULL, "x", x, "y", y, "png", png));
    return map_put(&pictures->stored, hash, effort);
}

/* Puts `converted` into the painting at `place`, and records the result. False past the limit. */
static bool store(struct pictures *pictures, struct painting *painting, struct area whole,
                  struct area place) {
    struct raster new = {ARRAY_OF(uint32_t, pictures->converted), (size_t)place.width};
    bool has_base = painting->pixels.size, is_stored = true,
         is_part = place.width < whole.width || place.height < whole.height;
    if (!has_base && !bytes_resize(&painting->pixels, pictures->converted.size))
        return false;
    struct raster all = {ARRAY_OF(uint32_t, painting->pixels), (size_t)whole.width},
                  old = {raster_at(all, place.x, place.y), all.stride};
    uint64_t base = painting->hash;
    painting->hash =
        hash_tiles(new, place, whole) + (is_part ? base - hash_tiles(old, place, whole) : 0);
    if (has_base && !map_get(&pictures->stored, painting->hash)) {
        struct area area = changed_area(old, new, place.width, place.height);
        uint64_t effort = map_get(&pictures->stored, base) + 1 +
                          (uint64_t)(EFFORT_OF_FULL_PATCH * (double)area.width * area.height /
                                     ((double)whole.width * whole.height));
        if (effort <= MAX_EFFORT)
            is_stored =
                write_record(pictures, painting->hash, &base, place.x + area.x, place.y + area.y,
                             describe_png(pictures, &old, new, area), effort);
    }
    for (int y = 0; y < place.height; y++)
        memcpy(raster_at(old, 0, y), raster_at(new, 0, y), (size_t)place.width * 4);
    if (is_stored && !map_get(&pictures->stored, painting->hash))
        is_stored = write_record(pictures, painting->hash, NULL, 0, 0,
                                 describe_png(pictures, NULL, all, whole), 1);
    if (!is_stored)
        painting->pixels.size = 0;
    return is_stored;
}

/* `pixels` lie at `x` and `y` in the slot's image. */
static bool paint(struct pictures *pictures, const struct picture_slot *slot,
                  struct painting *painting, struct pixels pixels, int x, int y) {
    int step = slot->step;
    struct area whole = {0, 0, pixels_reduced(slot->width, step),
                         pixels_reduced(slot->height, step)},
                place = {x / step, y / step, pixels_reduced(pixels.width, step),
                         pixels_reduced(pixels.height, step)};
    uint8_t *colors =
        bytes_resize(&pictures->converted, (size_t)place.width * (size_t)place.height * 4);
    if (painting == &slot->alpha)
        memcpy(pixels.channels, "a", sizeof "a");
    pixels.channels[3] = '\0';
    if (colors)
        pixels_paint(&pixels, slot->range, step, SAMPLES, colors);
    return colors && store(pictures, painting, whole, place);
}

static bool is_opaque(const struct pixels *pixels, struct pixel_block block) {
    double full = pixels->encoding == ENCODING_RGBA8 ? 255 : 1;
    for (size_t y = (size_t)block.top; y < (size_t)block.bottom; y++) {
        for (size_t x = (size_t)block.left; x < (size_t)block.right; x++) {
            if (!(pixels_value(pixels, y * (size_t)pixels->width + x, 'a') >= full))
                return false;
        }
    }
    return true;
}

/* Looks at the tiles of `pixels`, which lie at `x` and `y`, and sums up all of the image's. */
static struct tile survey(struct picture_slot *slot, const struct pixels *pixels, int x, int y,
                          bool wants_alpha) {
    int grid = TILE * slot->step, columns = pixels_reduced(slot->width, grid);
    struct tile sum = {NO_EXTENT, true};
    wants_alpha &= pixels->encoding <= ENCODING_FLOAT && strcmp(pixels->channels, "rgba") == 0;
    for (int top = 0; top < pixels->height; top += grid) {
        for (int left = 0; left < pixels->width; left += grid) {
            struct pixel_block block = {left, top,
                                        left + grid < pixels->width ? left + grid : pixels->width,
                                        top + grid < pixels->height ? top + grid : pixels->height};
            struct tile *tile =
                &ARRAY_OF(struct tile, slot->tiles)[(y + top) / grid * columns + (x + left) / grid];
            *tile = (struct tile){NO_EXTENT, !wants_alpha || is_opaque(pixels, block)};
            pixels_extend(pixels, (struct display_range){0}, block, &tile->extent);
        }
    }
    EACH_OF (const struct tile, tile, slot->tiles) {
        sum.extent.low = tile->extent.low < sum.extent.low ? tile->extent.low : sum.extent.low;
        sum.extent.high = tile->extent.high > sum.extent.high ? tile->extent.high : sum.extent.high;
        sum.is_opaque &= tile->is_opaque;
    }
    return sum;
}

static json_t *paint_slot(struct pictures *pictures, struct picture_slot *slot,
                          const json_t *answer, const struct pixels *pixels, int x, int y,
                          bool has_alpha) {
    struct display_range range = slot->range;
    slot->last_use = ++pictures->clock;
    if (!has_alpha || !paint(pictures, slot, &slot->alpha, *pixels, x, y))
        slot->alpha.pixels.size = 0;
    if (!paint(pictures, slot, &slot->color, *pixels, x, y))
        return json_pack("{s:s}", "problem",
                         "the page is full, at 200 MB of pictures. Open the zip in jgfx-inspect.");
    return json_pack(
        "{s:s,s:s,s:o,s:o?,s:i,s:o?}", "encoding", field_or_empty(answer, "encoding"), "channels",
        pixels->channels, "picture", records_name(slot->color.hash), "alpha",
        slot->alpha.pixels.size ? records_name(slot->alpha.hash) : NULL, "reduction", slot->step,
        "range", range.kind == RANGE_USUAL ? NULL : json_pack("[f,f]", range.black, range.white));
}

/* The image's own, or else the one that was used longest ago. */
static size_t find_slot(const struct pictures *pictures, uint64_t key) {
    size_t oldest = 0;
    for (size_t i = 0; i < PICTURE_SLOTS; i++) {
        if (pictures->slots[i].last_use && pictures->slots[i].key == key)
            return i;
        oldest = pictures->slots[i].last_use < pictures->slots[oldest].last_use ? i : oldest;
    }
    return oldest;
}

bool pictures_has(const struct pictures *pictures, uint64_t key) {
    const struct picture_slot *slot = &pictures->slots[find_slot(pictures, key)];
    return slot->key == key && slot->color.pixels.size;
}

int pictures_grid(int width, int height, int longest_side) {
    return TILE * pixels_reduced(width > height ? width : height, longest_side);
}

json_t *pictures_add(struct pictures *pictures, struct picture_source source) {
    struct picture_slot *slot = &pictures->slots[find_slot(pictures, source.key)];
    struct pixels pixels;
    if (!pixels_init(&pixels, source.answer, source.payload->data, source.payload->size))
        return json_pack("{s:s}", "problem", "the image has no pixels that can be shown.");
    int grid = pictures_grid(pixels.width, pixels.height, source.longest_side);
    if (slot->key != source.key || slot->width != pixels.width || slot->height != pixels.height ||
        slot->step != grid / TILE)
        slot->color.pixels.size = slot->alpha.pixels.size = 0;
    slot->key = source.key;
    slot->width = pixels.width;
    slot->height = pixels.height;
    slot->step = grid / TILE;
    if (!bytes_resize(&slot->tiles, sizeof(struct tile) *
                                        (size_t)pixels_reduced(pixels.width, grid) *
                                        (size_t)pixels_reduced(pixels.height, grid)))
        return json_pack("{s:s}", "problem", "out of memory.");
    struct tile all = survey(slot, &pixels, 0, 0, source.wants_alpha);
    slot->range = pixels_range_of(&pixels, (struct display_range){0}, all.extent);
    return paint_slot(pictures, slot, source.answer, &pixels, 0, 0, !all.is_opaque);
}

static void add_drawn_tiles(const struct picture_slot *slot, struct footprint *footprint) {
    int grid = TILE * slot->step, columns = pixels_reduced(slot->width, grid), index = 0;
    EACH_OF (const struct tile, tile, slot->tiles) {
        if (tile->extent.low <= tile->extent.high)
            footprint_add(footprint,
                          (struct box){index % columns * grid, index / columns * grid, grid, grid});
        index++;
    }
}

json_t *pictures_patch(struct pictures *pictures, struct picture_source source, int x, int y,
                       struct footprint *stale) {
    struct picture_slot *slot = &pictures->slots[find_slot(pictures, source.key)];
    struct pixels pixels;
    if (!pictures_has(pictures, source.key) ||
        !pixels_init(&pixels, source.answer, source.payload->data, source.payload->size) ||
        x + pixels.width > slot->width || y + pixels.height > slot->height)
        return NULL;
    struct tile all = survey(slot, &pixels, x, y, source.wants_alpha);
    struct display_range range = pixels_range_of(&pixels, (struct display_range){0}, all.extent);
    bool has_moved = range.black != slot->range.black || range.white != slot->range.white,
         keeps_cleared_white =
             *pixels.channels == 'd' && range.white <= 1 && slot->range.white <= 1;
    if ((has_moved && !keeps_cleared_white) || (!all.is_opaque && !slot->alpha.pixels.size))
        return NULL;
    if (has_moved)
        add_drawn_tiles(slot, stale);
    slot->range = range;
    return paint_slot(pictures, slot, source.answer, &pixels, x, y, !all.is_opaque);
}
