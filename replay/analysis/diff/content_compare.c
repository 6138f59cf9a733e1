/* Says how two contents differ. */
#include "core/api/pixel_codec.h"
#include "replay/analysis/diff/contents.h"

static const char *const kind_names[] = {
    [CONTENT_TEXTURE] = "texture", [CONTENT_VERTICES] = "vertices", [CONTENT_BUFFER] = "buffer",
    [CONTENT_BLOCK] = "buffer",    [CONTENT_SOURCE] = "texture",    [CONTENT_TARGET] = "target"};

static struct datum shape_of(struct diff *diff, const struct image *image) {
    const char *format = enum_name(NULL, image->internal_format);
    return (struct datum){.text = image->width ? texts_keep(&diff->texts, "%dx%d %s", image->width,
                                                            image->height, format ? format : "")
                                               : "no image"};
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

static bool compare_pixels(struct diff *diff, const struct content *content,
                           const struct piece pieces[SIDE_COUNT], struct bytes *picture,
                           struct difference *difference) {
    const struct image *a = &pieces[SIDE_A].image, *b = &pieces[SIDE_B].image;
    struct comparison comparison = {diff->tolerance, content->is_stencil, .difference = picture};
    bool is_alike = a->format == b->format && a->type == b->type;
    if (a->width != b->width || a->height != b->height ||
        (!is_alike && (pixel_class(a->format, a->type) != TEXEL_FLOAT ||
                       pixel_class(b->format, b->type) != TEXEL_FLOAT))) {
        difference->values[SIDE_A] = shape_of(diff, a);
        difference->values[SIDE_B] = shape_of(diff, b);
        return true;
    }
    if (!a->width)
        return false;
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
    difference->pixels = comparison;
    return comparison.over_tolerance;
}

static struct datum element_at(const struct content *content, const uint8_t *data) {
    GLenum type = content->type;
    bool is_signed = type == GL_BYTE || type == GL_SHORT || type == GL_INT,
         is_half = type == GL_HALF_FLOAT || type == GL_HALF_FLOAT_OES;
    size_t size = type == GL_BYTE || type == GL_UNSIGNED_BYTE                ? 1
                  : type == GL_SHORT || type == GL_UNSIGNED_SHORT || is_half ? 2
                                                                             : 4;
    struct datum values = {.is_list = true};
    for (size_t at = 0; at + size <= content->element_size; at += size) {
        union texel value = {0};
        memcpy(&value, data + at, size);
        if (is_half)
            pixel_unpack(GL_RED, GL_HALF_FLOAT, data + at, 1, &value);
        uint32_t sign = is_signed ? 1u << (size * 8 - 1) : 0;
        enum value_type base = type == GL_FLOAT || is_half ? VALUE_FLOAT
                               : is_signed                 ? VALUE_INT
                                                           : VALUE_UINT;
        datum_append(&values, atom_of_component(base, (value.u[0] ^ sign) - sign));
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

static bool compare_elements(struct diff *diff, const struct content *content,
                             const struct piece pieces[SIDE_COUNT], struct difference *difference) {
    struct bytes views[SIDE_COUNT] = {pieces[SIDE_A].data, pieces[SIDE_B].data};
    const struct bytes *a = &views[SIDE_A], *b = &views[SIDE_B];
    if (!content->is_read)
        keep_common_end(views);
    size_t size = content->element_size, differing = 0, first = 0,
           count = (a->size < b->size ? a->size : b->size) / size;
    if (a->size == b->size && (!a->size || memcmp(a->data, b->data, a->size) == 0))
        return false;
    for (size_t i = count; i--;) {
        if (memcmp(a->data + i * size, b->data + i * size, size) != 0) {
            differing++;
            first = i;
        }
    }
    difference->elements = count;
    difference->differing_elements = differing;
    difference->first_element = content->first_element + (int64_t)first;
    for (int i = 0; i < SIDE_COUNT; i++) {
        if (!differing)
            difference->values[i].text = texts_keep(&diff->texts, "%zu %s", views[i].size / size,
                                                    content->type ? "elements" : "bytes");
        else if (content->type)
            difference->values[i] = element_at(content, views[i].data + first * size);
    }
    return true;
}

bool pieces_compare(struct diff *diff, const struct content *content,
                    const struct piece pieces[SIDE_COUNT], struct bytes *picture,
                    struct difference *difference) {
    *difference = (struct difference){
        kind_names[content->kind], .is_in_image = content_has_images(content),
        .level = content->image.level + pieces->level,
        .layer = content->image.layer + pieces->layer, .sample = pieces->sample};
    if (pieces[SIDE_A].is_unsaved || pieces[SIDE_B].is_unsaved)
        return false;
    bool differs = difference->is_in_image
                       ? compare_pixels(diff, content, pieces, picture, difference)
                       : compare_elements(diff, content, pieces, difference);
    if (differs)
        difference->name = texts_keep(&diff->texts, "%s", content->name);
    return differs;
}

bool contents_compare(struct diff *diff, const struct content *a, const struct content *b,
                      struct difference *difference) {
    struct piece pieces[SIDE_COUNT] = {0};
    bool differs = false;
    /* Elements of two formats are not compared; the formats are, among the settings. */
    for (bool has_more = a->type == b->type && a->element_size == b->element_size; has_more;) {
        if (!content_read(&diff->sides[SIDE_A], a, &pieces[SIDE_A]) ||
            !content_read(&diff->sides[SIDE_B], b, &pieces[SIDE_B])) {
            diff->unread++;
            break;
        }
        differs = pieces_compare(diff, a, pieces, NULL, difference);
        has_more = !differs && content_next(a, &pieces[SIDE_A]) && content_next(b, &pieces[SIDE_B]);
    }
    bytes_finish(&pieces[SIDE_A].data);
    bytes_finish(&pieces[SIDE_B].data);
    return differs;
}
