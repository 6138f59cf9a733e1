#include "core/protocol/pixels.h"
#include "core/protocol/fields.h"
#include <math.h>

#define MAX_SIDE 65536
#define GRID_LINES 8

bool pixels_init(struct pixels *pixels, const json_t *answer, void *payload, size_t size) {
    json_int_t width = field_integer(answer, "width"), height = field_integer(answer, "height");
    *pixels = (struct pixels){(int)width, (int)height,
                              field_is(answer, "encoding", "float32")  ? ENCODING_FLOAT
                              : field_is(answer, "encoding", "int32")  ? ENCODING_INT
                              : field_is(answer, "encoding", "uint32") ? ENCODING_UINT
                                                                       : ENCODING_RGBA8,
                              .stride = field_is_true(answer, "narrow") ? 1 : 4, .values = payload};
    snprintf(pixels->channels, sizeof pixels->channels, "%s", field_or_empty(answer, "channels"));
    if (width > 0 && height > 0 && width <= MAX_SIDE && height <= MAX_SIDE && *pixels->channels &&
        (pixels->stride == 4 || (strchr("ds", *pixels->channels) && !pixels->channels[1])) &&
        size == pixels_count(pixels) * pixels_item_size(pixels))
        return true;
    *pixels = (struct pixels){0};
    return false;
}

static bool needs_extent(const struct pixels *pixels, struct display_range wanted) {
    return wanted.kind == RANGE_FITTED ||
           (wanted.kind == RANGE_USUAL &&
            (*pixels->channels == 'd' || pixels->encoding > ENCODING_FLOAT));
}

bool pixels_repeat(const struct pixels *pixels, struct pixel_block block, int left, int up) {
    size_t size = pixels_item_size(pixels), stride = (size_t)pixels->width * size;
    if (block.left < left || block.top < up)
        return false;
    for (int y = block.top; y < block.bottom; y++) {
        const char *row =
            (const char *)pixels->values + (size_t)y * stride + (size_t)block.left * size;
        if (memcmp(row, row - (size_t)up * stride - (size_t)left * size,
                   (size_t)(block.right - block.left) * size) != 0)
            return false;
    }
    return true;
}

void pixels_extend(const struct pixels *pixels, struct display_range wanted,
                   struct pixel_block block, struct value_extent *extent) {
    bool is_depth = *pixels->channels == 'd';
    for (int nth = 0; needs_extent(pixels, wanted) && nth < 3 && pixels->channels[nth]; nth++) {
        for (size_t y = (size_t)block.top; y < (size_t)block.bottom; y++) {
            if (y > (size_t)block.top &&
                pixels_repeat(pixels,
                              (struct pixel_block){block.left, (int)y, block.right, (int)y + 1}, 0,
                              1))
                continue;
            for (size_t x = (size_t)block.left; x < (size_t)block.right; x++) {
                double value =
                    pixels_value(pixels, y * (size_t)pixels->width + x, pixels->channels[nth]);
                /* Cleared depth would squeeze all that was drawn into a few greys. */
                if (!isfinite(value) || (is_depth && value == 1))
                    continue;
                extent->low = value < extent->low ? value : extent->low;
                extent->high = value > extent->high ? value : extent->high;
            }
        }
    }
}

struct display_range pixels_range(const struct pixels *pixels, struct display_range wanted) {
    struct value_extent extent = NO_EXTENT;
    pixels_extend(pixels, wanted, (struct pixel_block){0, 0, pixels->width, pixels->height},
                  &extent);
    return pixels_range_of(pixels, wanted, extent);
}

struct display_range pixels_range_of(const struct pixels *pixels, struct display_range wanted,
                                     struct value_extent extent) {
    bool is_depth = *pixels->channels == 'd';
    double low = extent.low, high = extent.high,
           full = pixels->encoding == ENCODING_RGBA8 ? 255 : 1;
    if (!needs_extent(pixels, wanted))
        return wanted.kind == RANGE_GIVEN ? wanted : (struct display_range){RANGE_USUAL, 0, full};
    if (!(low < high))
        return (struct display_range){RANGE_FITTED, fmin(0, low), fmax(full, high)};
    if (wanted.kind == RANGE_FITTED)
        return (struct display_range){RANGE_FITTED, low, high};
    /* The ends lie on a grid, so that a draw seldom moves them and with them every pixel: stepping
     * does not flicker, and a report stores only what was drawn. */
    double grid = exp2(floor(log2(high - low))) / GRID_LINES, white = ceil(high / grid) * grid;
    /* The farthest that was drawn stays darker than what was cleared. */
    if (is_depth && high < 1)
        white = fmin(1, white + 2 * grid);
    return (struct display_range){RANGE_FITTED, floor(low / grid) * grid, white};
}

static inline uint8_t to_byte(double value) {
    /* Rounding by hand, since lround would be a call for each value of each pixel. An exact half
     * may have come out a little short. */
    double raised = value + 0.500000001;
    return raised >= 255 ? 255 : raised > 0 ? (uint8_t)raised : 0;
}

static inline void find_color(const struct pixels *pixels, size_t pixel, double black, double gain,
                              uint8_t color[4]) {
    const char *channels = pixels->channels;
    bool is_number = true;
    color[1] = color[2] = 0;
    color[3] = 255;
    for (int nth = 0; nth < 3 && channels[nth]; nth++) {
        double value = pixels_value(pixels, pixel, channels[nth]);
        is_number &= !isnan(value);
        color[nth] = to_byte((value - black) * gain);
    }
    if (!channels[1])
        color[1] = color[2] = color[0];
    else if (channels[2] && channels[3] && pixels->encoding <= ENCODING_FLOAT)
        color[3] = to_byte(pixels_value(pixels, pixel, 'a') *
                           (pixels->encoding == ENCODING_FLOAT ? 255 : 1));
    if (!is_number)
        memcpy(color, (uint8_t[]){255, 0, 255, 255}, 4);
}

void pixels_average(const struct pixels *pixels, struct display_range range,
                    struct pixel_block block, int samples, uint8_t color[4]) {
    int width = block.right - block.left, height = block.bottom - block.top,
        across = width < samples ? width : samples, down = height < samples ? height : samples;
    unsigned sums[4] = {0}, count = (unsigned)(across * down);
    double gain = 255 / (range.white - range.black);
    for (int row = 0; row < down; row++) {
        size_t first =
            (size_t)(block.top + row * height / down) * (size_t)pixels->width + (size_t)block.left;
        for (int column = 0; column < across; column++) {
            find_color(pixels, first + (size_t)(column * width / across), range.black, gain, color);
            for (int i = 0; i < 4; i++)
                sums[i] += color[i];
        }
    }
    for (int i = 0; count && i < 4; i++)
        color[i] = (uint8_t)((sums[i] + count / 2) / count);
}

/* What pixels_average gives for two samples a side, several times as fast. */
static void reduce_bytes(const struct pixels *pixels, int step, uint8_t *colors) {
    const uint32_t opaque = pixels->channels[3] ? 0 : 0xff000000, *values = pixels->values;
    size_t width = (size_t)pixels->width, height = (size_t)pixels->height, side = (size_t)step;
    for (size_t y = 0; y < height; y += side) {
        const uint32_t *first = values + y * width,
                       *second = first + (height - y < side ? height - y : side) / 2 * width;
        for (size_t x = 0; x < width; x += side, colors += 4) {
            size_t other = x + (width - x < side ? width - x : side) / 2;
            const uint32_t corners[] = {first[x], first[other], second[x], second[other]};
            uint32_t even = 0x00020002, odd = even;
            for (int i = 0; i < 4; i++) {
                even += corners[i] & 0x00ff00ff;
                odd += corners[i] >> 8 & 0x00ff00ff;
            }
            memcpy(colors, &(uint32_t){(even >> 2 & 0x00ff00ff) | (odd << 6 & 0xff00ff00) | opaque},
                   4);
        }
    }
}

void pixels_paint(const struct pixels *pixels, struct display_range range, int step, int samples,
                  uint8_t *colors) {
    size_t count = pixels_count(pixels);
    double gain = 255 / (range.white - range.black);
    if (step == 1 && pixels->encoding == ENCODING_RGBA8 && pixels->channels[1] &&
        range.kind == RANGE_USUAL) {
        memcpy(colors, pixels->values, count * 4);
        return;
    }
    if (step > 1 && samples == 2 && pixels->encoding == ENCODING_RGBA8 && pixels->stride == 4 &&
        strncmp(pixels->channels, "rgb", 3) == 0 && range.kind == RANGE_USUAL) {
        reduce_bytes(pixels, step, colors);
        return;
    }
    for (size_t pixel = 0; step == 1 && pixel < count; pixel++)
        find_color(pixels, pixel, range.black, gain, colors + pixel * 4);
    for (int y = 0; step > 1 && y < pixels->height; y += step) {
        int bottom = y + step < pixels->height ? y + step : pixels->height;
        size_t row_size = (size_t)pixels_reduced(pixels->width, step) * 4;
        if (bottom == y + step &&
            pixels_repeat(pixels, (struct pixel_block){0, y, pixels->width, bottom}, 0, step)) {
            memcpy(colors, colors - row_size, row_size);
            colors += row_size;
            continue;
        }
        for (int x = 0; x < pixels->width; x += step, colors += 4) {
            int right = x + step < pixels->width ? x + step : pixels->width;
            pixels_average(pixels, range, (struct pixel_block){x, y, right, bottom}, samples,
                           colors);
        }
    }
}
