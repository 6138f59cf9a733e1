/* The true values of images, for the page. They are cut into tiles, so that draws share what they
 * did not change, and the page unpacks only what the pointer is on. */
#pragma once
#include "core/base/bytes.h"
#include "core/base/map.h"
#include "core/protocol/pixels.h"

struct true_values {
    struct bytes *records;
    int marked_x, marked_y; /* the author's pixel, or -1 */
    size_t spent;           /* bytes of records */
    struct map stored;
    struct bytes planes, packed;
};

/* The names of the image's tiles, by rows from the top left. Once `spent` has reached `budget` a
 * new tile is null, unless it has the marked pixel. */
json_t *true_values_add(struct true_values *values, const struct pixels *pixels, size_t budget);
void true_values_finish(struct true_values *values);
