/* Writes the image that is shown: as it looks, to a PNG, or else its exact values. */
#include "inspector/panels/picture.h"
#include "core/base/whole_file.h"
#include "inspector/ui/file_dialog.h"
#include <errno.h>
#include <png.h>
#include <string.h>

static bool write_png(struct image *image, const struct viewer *viewer, FILE *file) {
    enum channels channels = viewer->channels;
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = (png_uint_32)image->pixels.width,
                     .height = (png_uint_32)image->pixels.height,
                     .format = PNG_FORMAT_RGBA,
                     .flags = PNG_IMAGE_FLAG_FAST};
    uint8_t *colors = image_paint(image, 1);
    for (size_t at = 0;
         colors && channels != CHANNELS_RGBA && at < (size_t)png.width * png.height * 4; at += 4) {
        if (channels != CHANNELS_RGB)
            memset(colors + at, colors[at + channels - CHANNELS_RED], 3);
        colors[at + 3] = 255;
    }
    png_int_32 stride = (png_int_32)PNG_IMAGE_ROW_STRIDE(png);
    bool was_written =
        colors && png_image_write_to_stdio(&png, file, 0, colors,
                                           viewer->is_flipped ? -stride : stride, NULL);
    free(colors);
    return was_written;
}

static bool write_raw(const struct pixels *pixels, bool is_flipped, FILE *file) {
    size_t size = (size_t)pixels->width * pixels_item_size(pixels), height = (size_t)pixels->height;
    for (size_t y = 0; y < height; y++) {
        if (fwrite((const uint8_t *)pixels->values + (is_flipped ? height - 1 - y : y) * size, size,
                   1, file) != 1)
            return false;
    }
    return true;
}

static bool write_image(void *context, const char *path, struct error *error) {
    static const char *const types[] = {[ENCODING_RGBA8] = "uint8",
                                        [ENCODING_FLOAT] = "float32",
                                        [ENCODING_INT] = "int32",
                                        [ENCODING_UINT] = "uint32"};
    struct panel *panel = context;
    struct inspector *inspector = panel->inspector;
    const struct picture *picture = panel->state;

    struct image *image = inspector->picture.reply ? inspector->picture.reply->data : NULL;
    const char *ending = strrchr(path, '.');
    bool is_png = ending && strcasecmp(ending, ".png") == 0;
    if (!is_png && !(ending && strcasecmp(ending, ".raw") == 0))
        return error_set(
            error, "End the name with .png for the picture as it looks, or with .raw for its exact "
                   "values.");
    if (!image)
        return error_set(error, "No image is shown.");
    FILE *file = whole_file_open(path, error);
    if (file && (is_png ? !write_png(image, &picture->viewer, file)
                        : !write_raw(&image->pixels, picture->viewer.is_flipped, file))) {
        error_set(error, "Cannot write %s: %s.", path, strerror(errno));
        whole_file_discard(file);
        return false;
    }
    if (!file || !whole_file_keep(file, error))
        return error_set(error, "%s", phrase_sentence(error->text).text);
    struct phrase outcome = phrase_format("Wrote %s", path);
    if (!is_png)
        phrase_append(&outcome, ": %d × %d × %d %s, top row first", image->pixels.width,
                      image->pixels.height, image->pixels.stride, types[image->pixels.encoding]);
    if (picture->viewer.is_flipped)
        phrase_append(&outcome, ", flipped");
    inspector_say(inspector, outcome.text);
    return true;
}

void export_begin(struct panel *panel) {
    const struct inspector *inspector = panel->inspector;

    struct phrase name = phrase_format("frame-%lld", inspector_frame(inspector)->number);
    if (inspector->subject.kind == SUBJECT_TEXTURE)
        name = phrase_format("texture-%lld", inspector->subject.texture);
    else if (inspector->subject.kind == SUBJECT_TARGET && inspector->place.draw != NO_DRAW)
        phrase_append(&name, "-draw-%d", inspector->place.draw);
    phrase_append(&name, ".png");

    file_dialog_ask(
        &(struct file_question){"Save the image: .png as it looks, .raw for its exact values",
                                name.text, .take = write_image, .context = panel});
}
