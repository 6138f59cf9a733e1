#include "replay/cli/files/picture.h"
#include "core/base/message.h"
#include "replay/cli/files/exr.h"
#include "replay/cli/files/kind.h"
#include "replay/cli/files/npy.h"
#include "replay/query/describe.h"

bool picture_holds_values(const char *path) {
    return path && (file_kind_of(path) == FILE_EXR || file_kind_of(path) == FILE_NPY);
}

bool picture_parse_options(const json_t *request, struct png_options *options) {
    if (!field_text(request, "range") || !picture_holds_values(field_text(request, "output")))
        return png_parse_options(request, options);
    message("--range is for a PNG; %s gets the true values. Leave out one of them.",
            field_text(request, "output"));
    return false;
}

static void choose_channels(struct pixels *pixels, struct png_options options) {
    if (options.channel && !strchr("ds", *pixels->channels))
        snprintf(pixels->channels, sizeof pixels->channels, "%c", options.channel);
    else if (options.is_opaque && strcmp(pixels->channels, "rgba") == 0)
        pixels->channels[3] = '\0';
}

/* Only the channels that hold data, side by side. */
static bool gather_values(const struct pixels *pixels, bool is_flipped, struct bytes *values) {
    size_t pixel_bytes = pixels_item_size(pixels), value_bytes = pixel_bytes / 4,
           kept_bytes = strnlen(pixels->channels, 4) * value_bytes, width = (size_t)pixels->width;
    const char *first = strchr("rgba", *pixels->channels);
    size_t skipped_bytes = first ? (4 - strlen(first)) * value_bytes : 0;
    uint8_t *out = skipped_bytes + kept_bytes <= pixel_bytes
                       ? bytes_resize(values, pixels_count(pixels) * kept_bytes)
                       : NULL;
    for (int y = 0; out && y < pixels->height; y++) {
        const uint8_t *in = (const uint8_t *)pixels->values + skipped_bytes +
                            (size_t)(is_flipped ? pixels->height - 1 - y : y) * width * pixel_bytes;
        for (size_t x = 0; x < width; x++, out += kept_bytes)
            memcpy(out, in + x * pixel_bytes, kept_bytes);
    }
    return out;
}

static bool write_npy(const char *path, const struct pixels *pixels, const struct bytes *values) {
    static const char *const types[] = {[ENCODING_RGBA8] = "|u1",
                                        [ENCODING_FLOAT] = "<f4",
                                        [ENCODING_INT] = "<i4",
                                        [ENCODING_UINT] = "<u4"};
    size_t shape[] = {(size_t)pixels->height, (size_t)pixels->width, strlen(pixels->channels)};
    return npy_write(path, types[pixels->encoding], shape, shape[2] == 1 ? 2 : 3, values);
}

/* As a shader would read them, but for sRGB. */
static bool normalize_bytes(struct bytes *values, struct error *error) {
    struct bytes floats = {0};
    float *out = bytes_resize(&floats, values->size * sizeof *out);
    for (size_t i = 0; out && i < values->size; i++)
        out[i] = (float)values->data[i] / 255;
    bytes_finish(values);
    *values = floats;
    return out || error_set(error, "out of memory.");
}

static bool convert_signed(struct bytes *values, struct error *error) {
    EACH_OF (int32_t, value, *values) {
        float real = (float)*value;
        if ((double)real != *value)
            return error_set(error,
                             "OpenEXR has no signed integers, and a float cannot hold the value "
                             "%d. Write a .npy file.",
                             *value);
        memcpy(value, &real, sizeof real);
    }
    return true;
}

static bool write_exr(const char *path, const json_t *answer, const struct pixels *pixels,
                      struct bytes *values) {
    struct bytes file = {0};
    struct error error;
    bool is_half =
        pixels->encoding == ENCODING_FLOAT && strstr(field_or_empty(answer, "format"), "16F");
    bool is_made = (pixels->encoding != ENCODING_RGBA8 || normalize_bytes(values, &error)) &&
                   (pixels->encoding != ENCODING_INT || convert_signed(values, &error)) &&
                   exr_make(&(struct exr_image){pixels->width, pixels->height, pixels->channels,
                                                pixels->encoding == ENCODING_UINT ? EXR_AS_UINT
                                                : is_half                         ? EXR_AS_HALF
                                                                                  : EXR_AS_FLOAT,
                                                values->data},
                            &file, &error);
    if (!is_made)
        message("cannot make %s: %s", path, error.text);
    bool was_written = is_made && command_write_file(path, &file);
    bytes_finish(&file);
    return was_written;
}

bool picture_write(const char *path, json_t *answer, const struct bytes *payload,
                   struct png_options options) {
    struct pixels pixels;
    struct bytes values = {0};
    json_object_set_new(answer, "output", describe_text(path));
    if (!picture_holds_values(path)) {
        json_object_set_new(answer, "png", describe_text(path));
        return png_write_answer(path, answer, payload, options);
    }
    bool is_fine = pixels_init(&pixels, answer, payload->data, payload->size);
    choose_channels(&pixels, options);
    if (!(is_fine = is_fine && gather_values(&pixels, options.is_flipped, &values)))
        message("cannot make %s: out of memory.", path);
    else if (file_kind_of(path) == FILE_NPY)
        is_fine = write_npy(path, &pixels, &values);
    else
        is_fine = write_exr(path, answer, &pixels, &values);
    bytes_finish(&values);
    return is_fine;
}
