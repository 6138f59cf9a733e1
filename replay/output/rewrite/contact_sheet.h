/* One picture that shows many, each with a caption. */
#pragma once
#include "core/api/pixel_codec.h"
#include "core/base/bytes.h"
#include <jansson.h>

struct contact_sheet {
    int side, columns; /* of the cells */
    struct bytes pixels;
    json_t *images;
    size_t left_out;
};

struct sheet_image {
    const uint8_t *data;
    size_t stride;
    int width, height;
    GLenum format, type;
};

/* The more images are expected, the smaller each is shown. */
void contact_sheet_init(struct contact_sheet *sheet, size_t expected);
/* Shows its first row at the top, and then its alpha if that varies. `name` is drawn below it, and
 * `detail` completes the text in the list. */
void contact_sheet_add(struct contact_sheet *sheet, const struct sheet_image *image,
                       const char *name, const char *detail);
/* Hands over the RGBA pixels, top row first. Returns the "sheet" of docs/queries.md, or NULL
 * without memory. */
json_t *contact_sheet_finish(struct contact_sheet *sheet, struct bytes *pixels);
