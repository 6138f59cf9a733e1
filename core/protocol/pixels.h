/* The pixels of an answer, and how they look. The window, PNG files, thumbnails and the report's
 * page all show them through this, so that one image looks the same everywhere. */
#pragma once
#include <jansson.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>

enum encoding {
    ENCODING_RGBA8,
    ENCODING_FLOAT,
    ENCODING_INT,
    ENCODING_UINT
};

struct pixels {
    int width, height;
    enum encoding encoding;
    char channels[5]; /* some of "rgba", or "d" or "s"; leave letters out to show fewer */
    int stride;       /* values stored for each pixel: 4, or 1 for "narrow" ones */
    void *values;
};

/* Points into the payload. False, and no pixels, unless that is what the answer describes. */
bool pixels_init(struct pixels *pixels, const json_t *answer, void *payload, size_t size);

static inline size_t pixels_count(const struct pixels *pixels) {
    return (size_t)pixels->width * (size_t)pixels->height;
}

/* The bytes of one pixel. */
static inline size_t pixels_item_size(const struct pixels *pixels) {
    return (size_t)pixels->stride * (pixels->encoding == ENCODING_RGBA8 ? 1 : 4);
}

/* `channel` is a letter. Depth and stencil lie where red does. */
static inline double pixels_value(const struct pixels *pixels, size_t pixel, char channel) {
    size_t index = pixel * (size_t)pixels->stride + (channel == 'g'   ? 1
                                                     : channel == 'b' ? 2
                                                     : channel == 'a' ? 3
                                                                      : 0);
    switch (pixels->encoding) {
    case ENCODING_FLOAT:
        return ((const float *)pixels->values)[index];
    case ENCODING_INT:
        return ((const int32_t *)pixels->values)[index];
    case ENCODING_UINT:
        return ((const uint32_t *)pixels->values)[index];
    default:
        return ((const uint8_t *)pixels->values)[index];
    }
}

/* Which values are shown as black and white. */
struct display_range {
    enum {
        RANGE_USUAL,  /* 0 to 1 for colours; depth, stencil and integers are stretched */
        RANGE_FITTED, /* exactly the lowest to the highest, leaving out a depth of 1 */
        RANGE_GIVEN
    } kind;
    double black, white;
};

/* Fills in black and white. The kind is still RANGE_USUAL only for colours from 0 to 1. */
struct display_range pixels_range(const struct pixels *pixels, struct display_range wanted);

/* Up to, and without, `right` and `bottom`. */
struct pixel_block {
    int left, top, right, bottom;
};

/* Whether the block is the same as the one that far to its left and above it. Much of a large
 * image was only cleared, and needs working on once. */
bool pixels_repeat(const struct pixels *pixels, struct pixel_block block, int left, int up);

/* The values that a range is fitted to. */
struct value_extent {
    double low, high;
};

#define NO_EXTENT ((struct value_extent){INFINITY, -INFINITY})

/* The two steps of pixels_range, for an image that comes in parts. */
void pixels_extend(const struct pixels *pixels, struct display_range wanted,
                   struct pixel_block block, struct value_extent *extent);
struct display_range pixels_range_of(const struct pixels *pixels, struct display_range wanted,
                                     struct value_extent extent);

/* Writes the RGBA bytes of the block's mean, from at most `samples` pixels along each side. A
 * single channel is grey, and NaN is magenta. `range` is from pixels_range. */
void pixels_average(const struct pixels *pixels, struct display_range range,
                    struct pixel_block block, int samples, uint8_t color[4]);
/* The same for each square of `step` pixels a side. With a step of 1, that is the whole image. */
void pixels_paint(const struct pixels *pixels, struct display_range range, int step, int samples,
                  uint8_t *colors);

/* How many such squares cover a side. */
static inline int pixels_reduced(int length, int step) {
    return (length + step - 1) / step;
}
