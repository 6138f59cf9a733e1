#include "replay/cli/png.h"
#include "core/message.h"
#include "core/pixel_codec.h"
#include "replay/cli/command.h"
#include <math.h>
#include <png.h>
#include <string.h>

static double channel_value(const union texel *texel, int channel, char encoding) {
    return encoding == 'f'   ? texel->f[channel]
           : encoding == 'i' ? (double)texel->i[channel]
                             : (double)texel->u[channel];
}

static void widen_range(const union texel *texels, size_t count, int channels, char encoding,
                        double range[2]) {
    range[0] = INFINITY;
    range[1] = -INFINITY;
    for (size_t i = 0; i < count * (size_t)channels; i++) {
        double value =
            channel_value(&texels[i / (size_t)channels], (int)(i % (size_t)channels), encoding);
        range[0] = isfinite(value) && value < range[0] ? value : range[0];
        range[1] = isfinite(value) && value > range[1] ? value : range[1];
    }
    if (!(range[0] < range[1])) {
        range[0] = 0;
        range[1] = range[1] > 1 ? range[1] : 1;
    }
}

static void to_bytes(json_t *answer, const union texel *texels, size_t count, uint8_t *pixels) {
    char encoding = field_text(answer, "encoding")[0];
    const char *channels = field_text(answer, "channels");
    bool is_gray = *channels == 'd' || *channels == 's';
    double range[2] = {0, 1};
    if (is_gray || encoding != 'f') {
        widen_range(texels, count, (int)strlen(channels), encoding, range);
        json_object_set_new(answer, "range", json_pack("[f,f]", range[0], range[1]));
    }
    for (size_t i = 0; i < count * 4; i++) {
        double value =
            (channel_value(&texels[i / 4], is_gray ? 0 : (int)(i % 4), encoding) - range[0]) /
            (range[1] - range[0]);
        pixels[i] = value >= 1 || (i % 4 == 3 && !strchr(channels, 'a')) ? 255
                    : value > 0 ? (uint8_t)lround(value * 255)
                                : 0;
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
    if (was_written && strcmp(field_text(answer, "encoding"), "rgba8") == 0)
        memcpy(pixels.data, payload->data, count * 4);
    else if (was_written)
        to_bytes(answer, (const union texel *)payload->data, count, pixels.data);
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
