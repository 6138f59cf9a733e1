#include "replay/cli/png.h"
#include "core/base/message.h"

#include "replay/cli/command.h"
#include <math.h>
#include <png.h>
#include <string.h>

static void fit_range(const json_t *answer, const struct bytes *payload, size_t count, int first,
                      int last, double range[2]) {
    const json_t *encoding = json_object_get(answer, "encoding");
    range[0] = INFINITY;
    range[1] = -INFINITY;
    for (size_t pixel = 0; pixel < count; pixel++) {
        for (int channel = first; channel <= last; channel++) {
            double value = query_pixel_value(encoding, payload, pixel, channel);
            range[0] = isfinite(value) && value < range[0] ? value : range[0];
            range[1] = isfinite(value) && value > range[1] ? value : range[1];
        }
    }
    if (!(range[0] < range[1])) {
        range[0] = 0;
        range[1] = range[1] > 1 ? range[1] : 1;
    }
}

static void to_bytes(json_t *answer, const struct bytes *payload, size_t count,
                     struct png_options options, uint8_t *pixels) {
    const json_t *encoding = json_object_get(answer, "encoding");
    const char *channels = field_text(answer, "channels");
    char kind = *json_string_value(encoding);
    bool is_depth = *channels == 'd' || *channels == 's', is_gray = is_depth || options.channel,
         is_given = options.black != options.white;
    int only =
        options.channel && !is_depth ? (int)strcspn("rgba", (char[]){options.channel, 0}) : 0;
    double plain = kind == 'r' ? 255 : 1,
           range[2] = {options.black, is_given ? options.white : plain};
    bool fits = !is_given && (options.fits_range || is_depth || kind == 'i' || kind == 'u');
    if (fits)
        fit_range(answer, payload, count, only, is_gray ? only : (int)strnlen(channels, 3) - 1,
                  range);
    if (fits || is_given)
        json_object_set_new(answer, "range", json_pack("[f,f]", range[0], range[1]));
    bool has_alpha = !is_gray && strchr(channels, 'a') && (kind == 'r' || kind == 'f');
    for (size_t i = 0; i < count * 4; i++) {
        double value = query_pixel_value(encoding, payload, i / 4, is_gray ? only : (int)(i % 4));
        value = i % 4 < 3   ? (value - range[0]) / (range[1] - range[0])
                : has_alpha ? value / plain
                            : 1;
        pixels[i] = value >= 1 ? 255 : value > 0 ? (uint8_t)lround(value * 255) : 0;
    }
}

bool png_write_answer(const char *path, json_t *answer, const struct bytes *payload,
                      struct png_options options) {
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)field_integer(answer, "width"),
                       .height = (png_uint_32)field_integer(answer, "height"),
                       .format = options.is_opaque ? PNG_FORMAT_RGB : PNG_FORMAT_RGBA,
                       .flags = PNG_IMAGE_FLAG_FAST};
    size_t count = (size_t)image.width * image.height;
    struct bytes pixels = {0}, file = {0};
    png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
    bool was_written = bytes_resize(&pixels, count * 4) && bytes_resize(&file, size);
    if (was_written && strcmp(field_text(answer, "encoding"), "rgba8") == 0 && !options.channel &&
        !options.fits_range && options.black == options.white)
        memcpy(pixels.data, payload->data, count * 4);
    else if (was_written)
        to_bytes(answer, payload, count, options, pixels.data);
    for (size_t i = 0; was_written && options.is_opaque && i < count; i++)
        memmove(pixels.data + i * 3, pixels.data + i * 4, 3);
    png_int_32 stride = (png_int_32)PNG_IMAGE_ROW_STRIDE(image);
    /* Through memory, because libpng removes the path if writing it fails, whatever it was. */
    was_written =
        was_written && png_image_write_to_memory(&image, file.data, &size, 0, pixels.data,
                                                 options.is_flipped ? -stride : stride, NULL);
    file.size = size;
    if (!was_written)
        message("cannot make %s: %s.", path, *image.message ? image.message : "out of memory");
    was_written = was_written && command_write_file(path, &file);
    bytes_finish(&pixels);
    bytes_finish(&file);
    return was_written;
}

/* "0,2.5", "0..2.5", "0:2.5" or "0 2.5". With another separator, a comma is a decimal mark. */
static bool parse_range(const char *text, struct png_options *options) {
    char copy[128], *dots, *end, *rest;
    if ((options->fits_range = strcasecmp(text, "auto") == 0))
        return true;
    snprintf(copy, sizeof copy, "%s", text);
    if ((dots = strstr(copy, "..")))
        dots[0] = dots[1] = ':';
    for (char *comma = copy; strpbrk(copy, ":;") && (comma = strchr(comma, ','));)
        *comma = '.';
    options->black = strtod(copy, &rest);
    bool has_first = rest != copy && strspn(rest, " ,:;");
    rest += strspn(rest, " ,:;");
    options->white = strtod(rest, &end);
    if (has_first && end != rest && !end[strspn(end, " ")] &&
        isfinite(options->white - options->black) && options->black != options->white)
        return true;
    message("--range takes auto, or two different numbers such as 0,2.5; not '%s'.", text);
    return false;
}

bool png_parse_options(const json_t *request, struct png_options *options) {
    static const char *const names[] = {"r", "g", "b", "a", "red", "green", "blue", "alpha"};
    const char *channel = field_text(request, "channel"), *range = field_text(request, "range");
    *options = (struct png_options){.is_opaque = field_is_true(request, "opaque"),
                                    .is_flipped = field_is_true(request, "flip")};
    for (size_t i = 0; channel && i < COUNT_OF(names); i++) {
        if (strcasecmp(channel, names[i]) == 0)
            options->channel = *names[i];
    }
    if (channel && !options->channel)
        message("--channel takes r, g, b or a, not '%s'.", channel);
    return (!channel || options->channel) && (!range || parse_range(range, options));
}
