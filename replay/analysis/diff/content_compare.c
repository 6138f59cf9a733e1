/* Says how two contents differ. */
#include "core/api/pixel_codec.h"
#include "replay/analysis/diff/contents.h"
#include "replay/analysis/diff/words.h"
#include "replay/query/compare.h"
#include "replay/query/describe.h"

static const char *const kind_names[] = {
    [CONTENT_TEXTURE] = "texture", [CONTENT_VERTICES] = "vertices", [CONTENT_BUFFER] = "buffer",
    [CONTENT_BLOCK] = "buffer",    [CONTENT_SOURCE] = "texture",    [CONTENT_TARGET] = "target"};

static json_t *describe_shape(const struct image *image) {
    const char *format = enum_name(NULL, image->internal_format);
    return image->width
               ? json_sprintf("%dx%d %s", image->width, image->height, format ? format : "")
               : json_string("no image");
}

/* Four floats a pixel, which any two formats of floats can be compared as. */
static void widen(const struct piece *piece, bool is_stencil, struct bytes *wide) {
    size_t count = (size_t)piece->image.width * (size_t)piece->image.height;
    union texel *texels = bytes_resize(wide, count * sizeof *texels);
    if (!texels)
        return;
    pixel_unpack(piece->image.format, piece->image.type, piece->data.data, count, texels);
    for (size_t i = 0; image_buffer_bits(&piece->image) != GL_COLOR_BUFFER_BIT && i < count; i++)
        texels[i] = (union texel){.f = {is_stencil ? (float)texels[i].u[1] / 255 : texels[i].f[0]}};
}

static json_t *compare_pixels(struct diff *diff, const struct content *content,
                              const struct piece pieces[SIDE_COUNT], struct bytes *picture) {
    const struct image *a = &pieces[SIDE_A].image, *b = &pieces[SIDE_B].image;
    struct comparison comparison = {diff->tolerance, content->is_stencil, .difference = picture};
    bool is_alike = a->format == b->format && a->type == b->type;
    if (a->width != b->width || a->height != b->height ||
        (!is_alike && (pixel_class(a->format, a->type) != TEXEL_FLOAT ||
                       pixel_class(b->format, b->type) != TEXEL_FLOAT)))
        return words_for_values(describe_shape(a), describe_shape(b));
    if (!a->width)
        return NULL;
    struct bytes wide[SIDE_COUNT] = {0};
    for (int i = 0; !is_alike && i < SIDE_COUNT; i++)
        widen(&pieces[i], content->is_stencil, &wide[i]);
    comparison.is_stencil &= is_alike;
    const struct image floats = {
        .width = a->width, .height = a->height, .format = GL_RGBA, .type = GL_FLOAT};
    diff->has_failed |=
        is_alike
            ? !compare_images(&comparison, a, pieces[SIDE_B].data.data, pieces[SIDE_A].data.data)
            : wide[SIDE_A].failed || wide[SIDE_B].failed ||
                  !compare_images(&comparison, &floats, wide[SIDE_B].data, wide[SIDE_A].data);
    bytes_finish(&wide[SIDE_A]);
    bytes_finish(&wide[SIDE_B]);
    if (!comparison.over_tolerance)
        return NULL;
    json_t *entry = compare_describe(json_object(), &comparison);
    json_object_del(entry, "verdict");
    words_append(entry, "%zu of %zu pixels differ, by up to %d of 255", comparison.over_tolerance,
                 comparison.pixels, comparison.largest);
    return entry;
}

static json_t *describe_element(const struct content *content, const uint8_t *data) {
    GLenum type = content->type;
    bool is_signed = type == GL_BYTE || type == GL_SHORT || type == GL_INT,
         is_half = type == GL_HALF_FLOAT || type == GL_HALF_FLOAT_OES;
    size_t size = type == GL_BYTE || type == GL_UNSIGNED_BYTE                ? 1
                  : type == GL_SHORT || type == GL_UNSIGNED_SHORT || is_half ? 2
                                                                             : 4;
    json_t *values = json_array();
    for (size_t at = 0; at + size <= content->element_size; at += size) {
        union texel value = {0};
        memcpy(&value, data + at, size);
        if (is_half)
            pixel_unpack(GL_RED, GL_HALF_FLOAT, data + at, 1, &value);
        json_int_t sign = is_signed ? (json_int_t)1 << (size * 8 - 1) : 0;
        json_array_append_new(values, type == GL_FLOAT || is_half
                                          ? describe_float(value.f[0])
                                          : json_integer((value.u[0] ^ sign) - sign));
    }
    return values;
}

/* Feedback that was active when a capture began has its range start past what it had written. */
static void keep_common_end(struct bytes views[SIDE_COUNT]) {
    struct bytes *longer = &views[views[SIDE_B].size > views[SIDE_A].size];
    size_t size = views[longer == views].size;
    if (size) {
        longer->data += longer->size - size;
        longer->size = size;
    }
}

static json_t *compare_elements(const struct content *content,
                                const struct piece pieces[SIDE_COUNT]) {
    struct bytes views[SIDE_COUNT] = {pieces[SIDE_A].data, pieces[SIDE_B].data};
    const struct bytes *a = &views[SIDE_A], *b = &views[SIDE_B];
    if (!content->is_read)
        keep_common_end(views);
    size_t size = content->element_size, differing = 0, first = 0,
           count = (a->size < b->size ? a->size : b->size) / size;
    const char *noun = content->type ? "elements" : "bytes";
    if (a->size == b->size && (!a->size || memcmp(a->data, b->data, a->size) == 0))
        return NULL;
    for (size_t i = count; i--;) {
        if (memcmp(a->data + i * size, b->data + i * size, size) != 0) {
            differing++;
            first = i;
        }
    }
    if (!differing)
        return words_for_values(json_sprintf("%zu %s", a->size / size, noun),
                                json_sprintf("%zu %s", b->size / size, noun));
    json_int_t place = content->first_element + (json_int_t)first;
    json_t *entry = json_pack("{s:I,s:I,s:I}", "elements", (json_int_t)count, "differing_elements",
                              (json_int_t)differing, "first_element", place);
    words_append(entry, "%zu of %zu %s differ, the first at %lld", differing, count, noun,
                 (long long)place);
    if (content->type) {
        words_append(entry, ": ");
        words_add_values(entry, describe_element(content, a->data + first * size),
                         describe_element(content, b->data + first * size));
    }
    return entry;
}

json_t *pieces_compare(struct diff *diff, const struct content *content,
                       const struct piece pieces[SIDE_COUNT], struct bytes *picture) {
    const struct piece *piece = pieces;
    json_t *entry = content_has_images(content) ? compare_pixels(diff, content, pieces, picture)
                                                : compare_elements(content, pieces);
    if (entry && content_has_images(content)) {
        int level = content->image.level + piece->level,
            layer = content->image.layer + piece->layer;
        json_object_update_new(entry, json_pack("{s:i,s:i,s:i}", "level", level, "layer", layer,
                                                "sample", piece->sample));
        if (level || layer)
            words_append(entry, " (level %d, layer %d)", level, layer);
        if (piece->sample)
            words_append(entry, " (sample %d)", piece->sample);
    }
    return words_name(entry, kind_names[content->kind], content->name);
}

json_t *contents_compare(struct diff *diff, const struct content *a, const struct content *b) {
    struct piece pieces[SIDE_COUNT] = {0};
    json_t *entry = NULL;
    /* Elements of two formats are not compared; the formats are, among the settings. */
    for (bool has_more = a->type == b->type && a->element_size == b->element_size; has_more;) {
        if (!content_read(&diff->sides[SIDE_A], a, &pieces[SIDE_A]) ||
            !content_read(&diff->sides[SIDE_B], b, &pieces[SIDE_B])) {
            diff->unread++;
            break;
        }
        entry = pieces_compare(diff, a, pieces, NULL);
        has_more = !entry && content_next(a, &pieces[SIDE_A]) && content_next(b, &pieces[SIDE_B]);
    }
    bytes_finish(&pieces[SIDE_A].data);
    bytes_finish(&pieces[SIDE_B].data);
    return entry;
}
