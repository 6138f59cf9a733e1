#include "replay/cli/png.h"
#include "core/base/message.h"

#include "replay/cli/command.h"
#include <math.h>
#include <png.h>
#include <string.h>

static bool paint(json_t *answer, const struct bytes *payload, struct png_options options,
                  uint8_t *colors) {
    struct pixels pixels;
    if (!pixels_init(&pixels, answer, payload->data, payload->size))
        return false;
    if (options.channel && !strchr("ds", *pixels.channels))
        snprintf(pixels.channels, sizeof pixels.channels, "%c", options.channel);
    /* Bytes are written as they are stored, so a red channel alone stays red. */
    else if (pixels.encoding == ENCODING_RGBA8 && options.range.kind == RANGE_USUAL)
        memcpy(pixels.channels, "rgba", sizeof pixels.channels);
    struct display_range range = pixels_range(&pixels, options.range);
    if (range.kind != RANGE_USUAL)
        json_object_set_new(answer, "range", json_pack("[f,f]", range.black, range.white));
    pixels_paint(&pixels, range, 1, 1, colors);
    return true;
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
    bool was_written = bytes_resize(&pixels, count * 4) && bytes_resize(&file, size) &&
                       paint(answer, payload, options, pixels.data);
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
static bool parse_range(const char *text, struct display_range *range) {
    char copy[128], *dots, *end, *rest;
    range->kind = strcasecmp(text, "auto") == 0 ? RANGE_FITTED : RANGE_GIVEN;
    if (range->kind == RANGE_FITTED)
        return true;
    snprintf(copy, sizeof copy, "%s", text);
    if ((dots = strstr(copy, "..")))
        dots[0] = dots[1] = ':';
    for (char *comma = copy; strpbrk(copy, ":;") && (comma = strchr(comma, ','));)
        *comma = '.';
    if (!strpbrk(copy, ":;") && !command_check_commas("--range", text))
        return false;
    range->black = strtod(copy, &rest);
    bool has_first = rest != copy && strspn(rest, " ,:;");
    rest += strspn(rest, " ,:;");
    range->white = strtod(rest, &end);
    if (has_first && end != rest && !end[strspn(end, " ")] &&
        isfinite(range->white - range->black) && range->black != range->white)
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
    return (!channel || options->channel) && (!range || parse_range(range, &options->range));
}
