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
                              .stride = 4, .values = payload};
    snprintf(pixels->channels, sizeof pixels->channels, "%s", field_or_empty(answer, "channels"));
    if (width > 0 && height > 0 && width <= MAX_SIDE && height <= MAX_SIDE && *pixels->channels &&
        size == pixels_count(pixels) * pixels_item_size(pixels))
        return true;
    *pixels = (struct pixels){0};
    return false;
}

struct display_range pixels_range(const struct pixels *pixels, struct display_range wanted) {
    bool is_depth = *pixels->channels == 'd',
         is_integer = pixels->encoding == ENCODING_INT || pixels->encoding == ENCODING_UINT;
    double low = INFINITY, high = -INFINITY, full = pixels->encoding == ENCODING_RGBA8 ? 255 : 1;
    if (wanted.kind == RANGE_GIVEN)
        return wanted;
    if (wanted.kind == RANGE_USUAL && !is_depth && !is_integer)
        return (struct display_range){RANGE_USUAL, 0, full};
    for (int nth = 0; nth < 3 && pixels->channels[nth]; nth++) {
        for (size_t pixel = 0; pixel < pixels_count(pixels); pixel++) {
            double value = pixels_value(pixels, pixel, pixels->channels[nth]);
            /* Cleared depth would squeeze all that was drawn into a few greys. */
            if (!isfinite(value) || (is_depth && value == 1))
                continue;
            low = value < low ? value : low;
            high = value > high ? value : high;
        }
    }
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

void pixels_paint(const struct pixels *pixels, struct display_range range, int step, int samples,
                  uint8_t *colors) {
    size_t count = pixels_count(pixels);
    double gain = 255 / (range.white - range.black);
    if (step == 1 && pixels->encoding == ENCODING_RGBA8 && pixels->channels[1] &&
        range.kind == RANGE_USUAL) {
        memcpy(colors, pixels->values, count * 4);
        return;
    }
    for (size_t pixel = 0; step == 1 && pixel < count; pixel++)
        find_color(pixels, pixel, range.black, gain, colors + pixel * 4);
    for (int y = 0; step > 1 && y < pixels->height; y += step) {
        int bottom = y + step < pixels->height ? y + step : pixels->height;
        for (int x = 0; x < pixels->width; x += step, colors += 4) {
            int right = x + step < pixels->width ? x + step : pixels->width;
            pixels_average(pixels, range, (struct pixel_block){x, y, right, bottom}, samples,
                           colors);
        }
    }
}
