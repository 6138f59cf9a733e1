#include "replay/output/report/pictures.h"
#include "core/protocol/pixels.h"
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
    for (size_t i = 0; i < PICTURE_SLOTS; i++)
        bytes_finish(&pictures->slots[i].pixels);
    bytes_finish(&pictures->converted);
    bytes_finish(&pictures->patch);
    bytes_finish(&pictures->file);
    map_finish(&pictures->stored);
}

static json_t *describe_base64(const uint8_t *data, size_t size, struct bytes *room) {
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

static struct area changed_area(const uint32_t *before, const uint32_t *after, int width,
                                int height) {
    int left = width, right = 0, top = height, bottom = 0;
    for (int y = 0; y < height; y++, before += width, after += width) {
        if (memcmp(before, after, (size_t)width * 4) == 0)
            continue;
        int first = 0, end = width;
        while (first < left && before[first] == after[first])
            first++;
        while (end > right && before[end - 1] == after[end - 1])
            end--;
        left = first, right = end, top = y < top ? y : top, bottom = y + 1;
    }
    return (struct area){left, top, right - left, bottom - top};
}

/* With `before`, pixels that are as they were there become transparent. */
static json_t *describe_png(struct pictures *pictures, const uint32_t *before,
                            const uint32_t *pixels, int stride, struct area area) {
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)area.width,
                       .height = (png_uint_32)area.height,
                       .format = before ? PNG_FORMAT_RGBA : PNG_FORMAT_RGB};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    uint8_t *out = bytes_resize(&pictures->patch, PNG_IMAGE_SIZE(image) + 1);
    if (!out || !bytes_resize(&pictures->file, size))
        return NULL;
    for (int y = area.y; y < area.y + area.height; y++) {
        for (size_t at = (size_t)y * (size_t)stride + (size_t)area.x, end = at + (size_t)area.width;
             at < end; at++, out += before ? 4 : 3)
            memcpy(out,
                   &(uint32_t){before && before[at] == pixels[at] ? 0 : pixels[at] | 255u << 24},
                   4);
    }
    return png_image_write_to_memory(&image, pictures->file.data, &size, 0, pictures->patch.data, 0,
                                     NULL)
               ? describe_base64(pictures->file.data, size, &pictures->patch)
               : NULL;
}

static struct picture_slot *take_slot(struct pictures *pictures, uint64_t key) {
    struct picture_slot *slot = pictures->slots;
    for (size_t i = 0; i < PICTURE_SLOTS && slot->key != key; i++) {
        if (pictures->slots[i].key == key || pictures->slots[i].last_use < slot->last_use)
            slot = &pictures->slots[i];
    }
    if (slot->key != key)
        slot->pixels.size = 0;
    slot->key = key;
    slot->last_use = ++pictures->clock;
    return slot;
}

static bool write_record(struct pictures *pictures, const struct picture_slot *slot, uint64_t hash,
                         const uint32_t *pixels, int width, int height) {
    const uint32_t *before = slot->pixels.size ? (const uint32_t *)slot->pixels.data : NULL;
    struct area whole = {0, 0, width, height},
                area = before ? changed_area(before, pixels, width, height) : whole;
    uint64_t effort = map_get(&pictures->stored, slot->hash) + 1 +
                      (uint64_t)(EFFORT_OF_FULL_PATCH * (double)area.width * area.height /
                                 ((double)width * height));
    if (!before || effort > MAX_EFFORT)
        before = NULL, area = whole, effort = 1;
    json_t *png = pictures->records->size < MAX_RECORD_BYTES
                      ? describe_png(pictures, before, pixels, width, area)
                      : NULL;
    if (!png)
        return false;
    records_add(pictures->records,
                json_pack("{s:o,s:o*,s:i,s:i,s:o}", "picture", records_name(hash), "base",
                          before ? records_name(slot->hash) : NULL, "x", area.x, "y", area.y, "png",
                          png));
    return map_put(&pictures->stored, hash, effort);
}

/* Keeps `pixels`, and leaves other contents in its place. NULL past the limit. */
static json_t *store(struct pictures *pictures, uint64_t key, struct bytes *pixels, int width,
                     int height) {
    struct picture_slot *slot = take_slot(pictures, hash_bytes((int[]){width, height}, 8, key));
    uint64_t hash = hash_bytes(pixels->data, pixels->size, (uint64_t)width);
    if (pixels->failed ||
        (!map_get(&pictures->stored, hash) &&
         !write_record(pictures, slot, hash, (const uint32_t *)pixels->data, width, height)))
        return NULL;
    struct bytes spare = slot->pixels;
    slot->pixels = *pixels;
    slot->hash = hash;
    *pixels = spare;
    return records_name(hash);
}

static json_t *paint_and_store(struct pictures *pictures, uint64_t key, const struct pixels *pixels,
                               struct display_range range, int step) {
    int width = pixels_reduced(pixels->width, step), height = pixels_reduced(pixels->height, step);
    uint8_t *colors = bytes_resize(&pictures->converted, (size_t)width * (size_t)height * 4);
    if (colors)
        pixels_paint(pixels, range, step, SAMPLES, colors);
    return store(pictures, key, &pictures->converted, width, height);
}

static bool is_opaque(const struct pixels *pixels, double full) {
    for (size_t i = 0; i < pixels_count(pixels); i++) {
        if (!(pixels_value(pixels, i, 'a') >= full))
            return false;
    }
    return true;
}

json_t *pictures_add(struct pictures *pictures, struct picture_source source) {
    struct pixels pixels;
    if (!pixels_init(&pixels, source.answer, source.payload->data, source.payload->size))
        return json_pack("{s:s}", "problem", "the image has no pixels that can be shown.");
    struct display_range range = pixels_range(&pixels, (struct display_range){0});
    int step = pixels_reduced(pixels.width > pixels.height ? pixels.width : pixels.height,
                              source.longest_side);
    json_t *alpha = NULL;
    if (range.kind == RANGE_USUAL && source.wants_alpha && strcmp(pixels.channels, "rgba") == 0 &&
        !is_opaque(&pixels, range.white)) {
        struct pixels alone = pixels;
        memcpy(alone.channels, "a", sizeof "a");
        alpha = paint_and_store(pictures, ~source.key, &alone, range, step);
    }
    pixels.channels[3] = '\0';
    json_t *picture = paint_and_store(pictures, source.key, &pixels, range, step);
    if (picture)
        return json_pack(
            "{s:o,s:o?,s:i,s:o?}", "picture", picture, "alpha", alpha, "reduction", step, "range",
            range.kind == RANGE_USUAL ? NULL : json_pack("[f,f]", range.black, range.white));
    json_decref(alpha);
    return json_pack("{s:s}", "problem",
                     "the page is full, at 200 MB of pictures. Open the zip in jgfx-inspect.");
}
