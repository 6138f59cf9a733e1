/* Writes the payload of an "image" or "picture" answer as an 8-bit PNG. */
#pragma once
#include "core/base/bytes.h"
#include <jansson.h>

struct png_options {
    bool is_opaque, is_flipped, fits_range;
    char channel;        /* r, g, b or a, to show it alone in grey; else 0 */
    double black, white; /* equal unless given */
};

/* Floats are clamped to 0..1. Depth, stencil and integers are stretched over the values present,
 * which are added to `answer` as "range". Says why if it fails. */
bool png_write_answer(const char *path, json_t *answer, const struct bytes *payload,
                      struct png_options options);
/* From "opaque", "flip", "channel" and "range". Says why if it fails. */
bool png_parse_options(const json_t *request, struct png_options *options);
