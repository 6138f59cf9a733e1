#include "inspector/model/image.h"
#include <ctype.h>
#include <math.h>
#include <string.h>

#define THUMBNAIL_SIZE 128
#define MAX_SIDE 65536
#define REPLY_OVERHEAD 4096

static size_t pixel_count(const struct image *image) {
    return (size_t)image->width * (size_t)image->height;
}

static inline double value_at(const struct image *image, size_t pixel, int channel) {
    size_t index = pixel * (size_t)image->stride + (size_t)channel;
    switch (image->encoding) {
    case ENCODING_FLOAT:
        return ((const float *)image->values)[index];
    case ENCODING_INT:
        return ((const int32_t *)image->values)[index];
    case ENCODING_UINT:
        return ((const uint32_t *)image->values)[index];
    default:
        return ((const uint8_t *)image->values)[index];
    }
}

/* Alpha lies in the fourth channel even where it is alone. */
static int channel_index(const struct image *image, int nth) {
    return image->channels[nth] == 'a' ? 3 : nth;
}

static int color_channel_count(const struct image *image) {
    int count = (int)strlen(image->channels);
    return count < 3 ? count : 3;
}

static void choose_range(struct image *image) {
    double low = INFINITY, high = -INFINITY;
    bool is_depth = image->channels[0] == 'd';
    int channels = color_channel_count(image);
    bool is_fitted = image->range.kind == RANGE_FITTED || is_depth ||
                     image->encoding == ENCODING_INT || image->encoding == ENCODING_UINT;
    if (image->range.kind == RANGE_GIVEN) {
        image->black = image->range.black;
        image->white = image->range.white;
        return;
    }
    for (size_t pixel = 0; is_fitted && pixel < pixel_count(image); pixel++) {
        for (int nth = 0; nth < channels; nth++) {
            double value = value_at(image, pixel, channel_index(image, nth));
            /* Cleared depth would squeeze all that was drawn into a few greys. */
            if (!isfinite(value) || (is_depth && value == 1))
                continue;
            low = value < low ? value : low;
            high = value > high ? value : high;
        }
    }
    if (low < high) {
        image->black = low;
        image->white = is_depth ? fmin(1, high + (high - low) / 8) : high;
    } else {
        image->black = fmin(0, low);
        image->white = image->encoding == ENCODING_RGBA8 ? 255 : fmax(1, high);
    }
}

static inline uint8_t to_byte(double value) {
    /* Rounding by hand, since lround would be a call for each value of each pixel. */
    double raised = value + 0.5;
    return raised >= 255 ? 255 : raised > 0 ? (uint8_t)raised : 0;
}

uint8_t *image_paint(struct image *image) {
    static const uint8_t not_a_number[4] = {255, 0, 255, 255};
    uint8_t *colors = malloc(pixel_count(image) * 4);
    if (!colors)
        return NULL;
    choose_range(image);
    int channels = color_channel_count(image);
    if (image->encoding == ENCODING_RGBA8 && channels > 1 && image->range.kind == RANGE_USUAL)
        return memcpy(colors, image->values, pixel_count(image) * 4);
    double alpha_gain = strlen(image->channels) < 4         ? 0
                        : image->encoding == ENCODING_FLOAT ? 255
                                                            : image->encoding == ENCODING_RGBA8;
    double black = image->black, gain = 255 / (image->white - black);
    for (size_t pixel = 0, count = pixel_count(image); pixel < count; pixel++) {
        uint8_t color[4] = {0, 0, 0,
                            alpha_gain ? to_byte(value_at(image, pixel, 3) * alpha_gain) : 255};
        bool is_number = true;
        for (int nth = 0; nth < channels; nth++) {
            double value = value_at(image, pixel, channel_index(image, nth));
            is_number &= !isnan(value);
            color[nth] = to_byte((value - black) * gain);
        }
        if (channels == 1)
            color[1] = color[2] = color[0];
        memcpy(colors + pixel * 4, is_number ? color : not_a_number, 4);
    }
    return colors;
}

/* The protocol sends four channels whatever the image has. */
static void drop_unused_channels(struct image *image) {
    uint32_t *values = image->values;
    if (image->encoding == ENCODING_RGBA8 || image->channels[1] || image->channels[0] == 'a')
        return;
    for (size_t pixel = 0; pixel < pixel_count(image); pixel++)
        values[pixel] = values[pixel * 4];
    void *smaller = realloc(values, pixel_count(image) * sizeof *values);
    image->values = smaller ? smaller : values;
    image->stride = 1;
}

static bool digest_image(struct reply *reply) {
    const json_t *answer = reply->result;
    long long width = field_integer(answer, "width"), height = field_integer(answer, "height");
    enum encoding encoding = field_is(answer, "encoding", "float32")  ? ENCODING_FLOAT
                             : field_is(answer, "encoding", "int32")  ? ENCODING_INT
                             : field_is(answer, "encoding", "uint32") ? ENCODING_UINT
                                                                      : ENCODING_RGBA8;
    size_t value_size = encoding == ENCODING_RGBA8 ? 1 : 4;
    if (width < 1 || height < 1 || width > MAX_SIDE || height > MAX_SIDE ||
        reply->payload_size != (size_t)(width * height) * 4 * value_size ||
        !*field_or_empty(answer, "channels"))
        return false;
    struct image *image = reply->data = malloc(sizeof *image);
    if (!image)
        return false;
    *image = (struct image){.width = (int)width,
                            .height = (int)height,
                            .encoding = encoding,
                            .stride = 4,
                            .values = reply->payload};
    reply->payload = NULL;
    snprintf(image->channels, sizeof image->channels, "%s", field_or_empty(answer, "channels"));

    drop_unused_channels(image);
    reply->cost = REPLY_OVERHEAD + pixel_count(image) * ((size_t)image->stride * value_size + 4);
    return (image->colors = image_paint(image));
}

static void average_block(const struct image *image, int left, int top, int side, uint8_t *out) {
    unsigned sums[4] = {0}, count = 0;
    for (int y = top; y < top + side && y < image->height; y++) {
        for (int x = left; x < left + side && x < image->width; x++, count++) {
            for (int channel = 0; channel < 4; channel++)
                /* NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): it is painted */
                sums[channel] += image->colors[((size_t)y * image->width + x) * 4 + channel];
        }
    }
    for (int channel = 0; count && channel < 4; channel++)
        out[channel] = (uint8_t)(sums[channel] / count);
}

static bool digest_thumbnail(struct reply *reply) {
    if (!digest_image(reply))
        return false;
    struct image *image = reply->data;
    int longest = image->width > image->height ? image->width : image->height,
        step = (longest + THUMBNAIL_SIZE - 1) / THUMBNAIL_SIZE,
        width = (image->width + step - 1) / step, height = (image->height + step - 1) / step;
    uint8_t *colors = malloc((size_t)width * height * 4);
    if (!colors)
        return false;
    for (int i = 0; i < width * height; i++)
        average_block(image, i % width * step, i / width * step, step, colors + (size_t)i * 4);
    free(image->values);
    free(image->colors);
    image->values = NULL;
    image->colors = colors;
    image->width = width;
    image->height = height;
    reply->cost = REPLY_OVERHEAD + pixel_count(image) * 4;
    return true;
}

static void destroy_image(void *data) {
    struct image *image = data;
    texture_finish(&image->texture);
    free(image->values);
    free(image->colors);
    free(image);
}

const struct digest image_digest = {digest_image, destroy_image};
const struct digest thumbnail_digest = {digest_thumbnail, destroy_image};

void image_set_range(struct image *image, struct range range) {
    if (range.kind == image->range.kind && range.black == image->range.black &&
        range.white == image->range.white)
        return;
    image->range = range;
    free(image->colors);
    image->colors = image_paint(image);
}

struct texture *image_texture(struct image *image) {
    if (image->colors) {
        texture_finish(&image->texture);
        texture_init(&image->texture, image->width, image->height, image->colors);
        free(image->colors);
        image->colors = NULL;
    }
    return &image->texture;
}

/* With the fewest digits that give the same float back. */
static struct phrase describe_float(float value) {
    struct phrase phrase = phrase_format("%g", value);
    for (int digits = 7; digits <= 9 && strtof(phrase.text, NULL) != value; digits++)
        phrase = phrase_format("%.*g", digits, value);
    return phrase;
}

struct phrase image_describe_pixel(const struct image *image, int x, int y) {
    struct phrase phrase = {""};
    for (int nth = 0; image->channels[nth]; nth++) {
        char letter = image->channels[nth];
        double value = value_at(image, (size_t)y * image->width + x, channel_index(image, nth));
        if (letter == 'd' || letter == 's')
            phrase_append(&phrase, "%s ", letter == 'd' ? "depth" : "stencil");
        else
            phrase_append(&phrase, "%c ", toupper(letter));
        if (image->encoding == ENCODING_FLOAT)
            phrase_append(&phrase, "%s  ", describe_float((float)value).text);
        else
            phrase_append(&phrase, "%.0f  ", value);
    }
    return phrase;
}
