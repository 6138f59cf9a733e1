#include "inspector/model/image.h"
#include <ctype.h>
#include <math.h>
#include <string.h>

#define THUMBNAIL_SIZE 128

#define REPLY_OVERHEAD 4096

uint8_t *image_paint(const struct image *image, int step) {
    const struct pixels *pixels = &image->pixels;
    uint8_t *colors = malloc((size_t)pixels_reduced(pixels->width, step) *
                             (size_t)pixels_reduced(pixels->height, step) * 4);
    if (colors)
        pixels_paint(pixels, image->range, step, step, colors);
    return colors;
}

/* The protocol sends four channels whatever the image has. */
static void drop_unused_channels(struct pixels *pixels) {
    uint32_t *values = pixels->values;
    if (pixels->encoding == ENCODING_RGBA8 || pixels->channels[1] ||
        !strchr("rds", *pixels->channels))
        return;
    for (size_t pixel = 0; pixel < pixels_count(pixels); pixel++)
        values[pixel] = values[pixel * 4];
    void *smaller = realloc(values, pixels_count(pixels) * sizeof *values);
    pixels->values = smaller ? smaller : values;
    pixels->stride = 1;
}

static struct image *take_pixels(struct reply *reply) {
    struct image *image = reply->data = calloc(1, sizeof *image);
    if (!image || !pixels_init(&image->pixels, reply->result, reply->payload, reply->payload_size))
        return NULL;
    reply->payload = NULL;
    image->range = pixels_range(&image->pixels, image->wanted);
    return image;
}

static bool digest_image(struct reply *reply) {
    struct image *image = take_pixels(reply);
    if (!image)
        return false;
    drop_unused_channels(&image->pixels);
    reply->cost =
        REPLY_OVERHEAD + pixels_count(&image->pixels) * (pixels_item_size(&image->pixels) + 4);
    return (image->colors = image_paint(image, 1));
}

static bool digest_thumbnail(struct reply *reply) {
    struct image *image = take_pixels(reply);
    if (!image)
        return false;
    int width = image->pixels.width, height = image->pixels.height,
        step = pixels_reduced(width > height ? width : height, THUMBNAIL_SIZE);
    image->colors = image_paint(image, step);
    free(image->pixels.values);
    image->pixels = (struct pixels){.width = pixels_reduced(width, step),
                                    .height = pixels_reduced(height, step)};
    reply->cost = REPLY_OVERHEAD + pixels_count(&image->pixels) * 4;
    return image->colors;
}

static void destroy_image(void *data) {
    struct image *image = data;
    texture_finish(&image->texture);
    free(image->pixels.values);
    free(image->colors);
    free(image);
}

const struct digest image_digest = {digest_image, destroy_image};
const struct digest thumbnail_digest = {digest_thumbnail, destroy_image};

void image_set_range(struct image *image, struct display_range wanted) {
    if (wanted.kind == image->wanted.kind && wanted.black == image->wanted.black &&
        wanted.white == image->wanted.white)
        return;
    image->wanted = wanted;
    image->range = pixels_range(&image->pixels, wanted);
    free(image->colors);
    image->colors = image_paint(image, 1);
}

struct texture *image_texture(struct image *image) {
    if (image->colors) {
        texture_finish(&image->texture);
        texture_init(&image->texture, image->pixels.width, image->pixels.height, image->colors);
        free(image->colors);
        image->colors = NULL;
    }
    return &image->texture;
}

void image_draw_fitted(struct image *image, struct rect area, bool is_flipped) {
    float width = (float)image->pixels.width, height = (float)image->pixels.height,
          zoom = fminf(area.width / width, area.height / height);
    struct texture *texture = image_texture(image);
    texture_prepare(texture, CHANNELS_RGB, zoom * ui_scale());
    ui_image(rect_centered(area, fmaxf(2, width * zoom), fmaxf(2, height * zoom)), texture->name,
             is_flipped);
}

bool image_view(struct image *image, struct viewer *viewer, struct rect area, bool is_flipped) {
    struct texture *texture = image_texture(image);
    viewer_set_flip(viewer, is_flipped);
    viewer->has_pixel = false;
    if (texture->name)
        viewer_draw(viewer, area, texture, image->pixels.width, image->pixels.height);
    else
        widget_message(area, COLOR_WARNING, "This image is too large for this window's GPU.");
    return texture->name;
}

bool image_draw_readout(const struct image *image, const struct viewer *viewer, struct rect line) {
    if (!viewer->has_pixel)
        return false;
    struct phrase place = phrase_format("%d, %d", viewer->pixel_x, viewer->pixel_y),
                  value = image_describe_pixel(image, viewer->pixel_x, viewer->pixel_y);
    widget_offer_copy(viewer->box, phrase_format("%s: %s", place.text, value.text).text);
    widget_label_left(&line, FONT_CODE, COLOR_ACCENT, place.text);
    if (viewer->is_flipped)
        widget_label_left(&line, FONT_SMALL, COLOR_MUTED,
                          phrase_format("GL's row %d", viewer->height - 1 - viewer->pixel_y).text);
    if (!widget_label(line, FONT_CODE, COLOR_TEXT, value.text))
        ui_tooltip(value.text);
    return true;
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
    for (int nth = 0; image->pixels.channels[nth]; nth++) {
        char letter = image->pixels.channels[nth];
        double value = pixels_value(&image->pixels, (size_t)y * image->pixels.width + x, letter);
        if (letter == 'd' || letter == 's')
            phrase_append(&phrase, "%s ", letter == 'd' ? "depth" : "stencil");
        else
            phrase_append(&phrase, "%c ", toupper(letter));
        if (image->pixels.encoding == ENCODING_FLOAT)
            phrase_append(&phrase, "%s  ", describe_float((float)value).text);
        else
            phrase_append(&phrase, "%.0f  ", value);
    }
    return phrase;
}
