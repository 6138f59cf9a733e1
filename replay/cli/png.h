/* Writes the payload of an "image" or "picture" answer as an 8-bit PNG. */
#pragma once
#include "core/base/bytes.h"
#include "core/protocol/pixels.h"

struct png_options {
    bool is_opaque, is_flipped;
    char channel; /* r, g, b or a, to show it alone in grey; else 0 */
    struct display_range range;
};

/* Unless colours go from 0 to 1, adds black and white to `answer` as "range". Says why if it fails.
 */
bool png_write_answer(const char *path, json_t *answer, const struct bytes *payload,
                      struct png_options options);
/* From "opaque", "flip", "channel" and "range". Says why if it fails. */
bool png_parse_options(const json_t *request, struct png_options *options);
