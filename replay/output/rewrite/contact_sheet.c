#include "replay/output/rewrite/contact_sheet.h"
#include <math.h>
#include <stdio.h>

#define SHEET_WIDTH 1600
#define MAX_IMAGES 4096
#define MARGIN 8
#define CAPTION 16
#define BACKGROUND 0x30

/* The digits, then the letters. Each octal digit is a row of three dots. */
static const uint16_t glyphs[] = {
    075557, 026227, 071747, 071717, 055711, 074717, 074757, 071122, 075757, 075717, 025755, 065656,
    034443, 065556, 074647, 074644, 034553, 055755, 072227, 011152, 055655, 044447, 057755, 065555,
    025552, 065644, 025563, 065655, 034216, 072222, 055557, 055552, 055775, 055255, 055222, 071247};

static int cell_width(const struct contact_sheet *sheet) {
    return sheet->side + MARGIN;
}

static int sheet_width(const struct contact_sheet *sheet) {
    return sheet->columns * cell_width(sheet) + MARGIN;
}

static uint8_t *pixel_at(const struct contact_sheet *sheet, int x, int y) {
    return sheet->pixels.data + ((size_t)y * (size_t)sheet_width(sheet) + (size_t)x) * 4;
}

/* Returns the first of the new rows, or -1 without memory. */
static int add_rows(struct contact_sheet *sheet, int count) {
    size_t row = (size_t)sheet_width(sheet) * 4, first = sheet->pixels.size / row;
    uint8_t *added = bytes_extend(&sheet->pixels, (size_t)count * row);
    for (size_t i = 0; added && i < (size_t)count * row; i++)
        added[i] = i % 4 == 3 ? 255 : BACKGROUND;
    return added ? (int)first : -1;
}

static void draw_text(const struct contact_sheet *sheet, int x, int y, int room, const char *text) {
    int scale = (int)strlen(text) * 8 <= room ? 2 : 1;
    for (int end = x + room; *text && x + 3 * scale <= end; text++, x += 4 * scale) {
        unsigned dots = *text >= '0' && *text <= '9'   ? glyphs[*text - '0']
                        : *text >= 'a' && *text <= 'z' ? glyphs[*text - 'a' + 10]
                                                       : 0;
        for (int row = 0; row < 5 * scale; row++) {
            for (int column = 0; column < 3 * scale; column++) {
                if (dots >> (14 - row / scale * 3 - column / scale) & 1)
                    memset(pixel_at(sheet, x + column, y + row), 255, 4);
            }
        }
    }
}

void contact_sheet_init(struct contact_sheet *sheet, size_t expected) {
    *sheet = (struct contact_sheet){expected <= 96    ? 256
                                    : expected <= 768 ? 128
                                                      : 64,
                                    .images = json_array()};
    sheet->columns = SHEET_WIDTH / cell_width(sheet);
    if (expected < (size_t)sheet->columns)
        sheet->columns = expected ? (int)expected : 1;
    add_rows(sheet, MARGIN);
}

struct thumbnail {
    const struct sheet_image *image;
    enum texel_class class;
    size_t pixel_size;
    int width, height;
    bool is_alpha;
};

static void sample(const struct thumbnail *thumbnail, int x, int y, double values[3]) {
    const struct sheet_image *image = thumbnail->image;
    size_t column = (size_t)x * (size_t)image->width / (size_t)thumbnail->width,
           row = (size_t)y * (size_t)image->height / (size_t)thumbnail->height;
    union texel texel;
    pixel_unpack(image->format, image->type,
                 image->data + row * image->stride + column * thumbnail->pixel_size, 1, &texel);
    for (int i = 0; i < 3; i++) {
        /* Stencil takes the place of alpha. */
        bool is_stencil = thumbnail->is_alpha && pixel_has_stencil(image->format);
        int channel = is_stencil                       ? 1
                      : thumbnail->is_alpha            ? 3
                      : pixel_has_depth(image->format) ? 0
                                                       : i;
        values[i] = is_stencil || thumbnail->class == TEXEL_UINT ? (double)texel.u[channel]
                    : thumbnail->class == TEXEL_INT              ? (double)texel.i[channel]
                    : isfinite(texel.f[channel])                 ? texel.f[channel]
                                                                 : 0;
    }
}

struct range {
    double low, high;
};

/* Of the values that lie strictly within `bounds`. */
static struct range find_range(const struct thumbnail *thumbnail, struct range bounds) {
    struct range range = {INFINITY, -INFINITY};
    for (int i = 0; i < thumbnail->width * thumbnail->height; i++) {
        double values[3];
        sample(thumbnail, i % thumbnail->width, i / thumbnail->width, values);
        for (int channel = 0; channel < 3; channel++) {
            double value = values[channel];
            if (value > bounds.low && value < bounds.high)
                range = (struct range){fmin(range.low, value), fmax(range.high, value)};
        }
    }
    return range;
}

/* A depth camera gives the extremes to pixels that have no reading, and they would hide the rest.
 */
static struct range range_to_show(const struct thumbnail *thumbnail) {
    struct range all = find_range(thumbnail, (struct range){-INFINITY, INFINITY}),
                 inner = find_range(thumbnail, all);
    return inner.low < inner.high && inner.high - inner.low < (all.high - all.low) / 8 ? inner
                                                                                       : all;
}

/* Values are stretched over black to white, so that a dark picture does not pass for none. */
static void add_cell(struct contact_sheet *sheet, const struct thumbnail *thumbnail,
                     const char *name, const char *detail) {
    int number = (int)json_array_size(sheet->images), pitch = sheet->side + CAPTION + MARGIN;
    int x = MARGIN + number % sheet->columns * cell_width(sheet),
        y = MARGIN + number / sheet->columns * pitch;
    char caption[64];
    if (number == MAX_IMAGES) {
        sheet->left_out += !thumbnail->is_alpha;
        return;
    }
    struct range range = range_to_show(thumbnail);
    double low = range.low, high = range.high, values[3];
    if (thumbnail->is_alpha && low == high)
        return;
    if (sheet->pixels.failed || (x == MARGIN && add_rows(sheet, pitch) < 0))
        return;
    if (low == high)
        low = 0, high = fmax(high, 1);
    for (int i = 0; i < thumbnail->width * thumbnail->height; i++) {
        uint8_t *out = pixel_at(sheet, x + i % thumbnail->width, y + i / thumbnail->width);
        sample(thumbnail, i % thumbnail->width, i / thumbnail->width, values);
        for (int channel = 0; channel < 3; channel++)
            out[channel] =
                (uint8_t)lrint(fmin(1, fmax(0, (values[channel] - low) / (high - low))) * 255);
    }
    snprintf(caption, sizeof caption, "%s%s", name,
             !thumbnail->is_alpha                          ? ""
             : pixel_has_stencil(thumbnail->image->format) ? " stencil"
                                                           : " alpha");
    draw_text(sheet, x, y + thumbnail->height + 4, sheet->side, caption);
    json_array_append_new(sheet->images,
                          json_pack("{s:s,s:o,s:i,s:i,s:i,s:i}", "name", caption, "text",
                                    json_sprintf("%s (%s)", caption, detail), "x", x, "y", y,
                                    "width", thumbnail->width, "height", thumbnail->height));
}

void contact_sheet_add(struct contact_sheet *sheet, const struct sheet_image *image,
                       const char *name, const char *detail) {
    int longest = image->width > image->height ? image->width : image->height;
    int times = sheet->side / longest;
    double scale = times ? times : (double)sheet->side / longest;
    struct thumbnail thumbnail = {image,
                                  pixel_class(image->format, image->type),
                                  pixel_size(image->format, image->type),
                                  (int)fmax(1, image->width * scale),
                                  (int)fmax(1, image->height * scale),
                                  false};
    add_cell(sheet, &thumbnail, name, detail);
    thumbnail.is_alpha = true;
    add_cell(sheet, &thumbnail, name, detail);
}

json_t *contact_sheet_finish(struct contact_sheet *sheet, struct bytes *pixels) {
    char remark[64] = "no image remains";
    int width = sheet_width(sheet), y;
    if (sheet->left_out)
        snprintf(remark, sizeof remark, "%zu more remain and are not shown", sheet->left_out);
    if ((sheet->left_out || !json_array_size(sheet->images)) && !sheet->pixels.failed &&
        (y = add_rows(sheet, CAPTION)) >= 0)
        draw_text(sheet, MARGIN, y, width - MARGIN, remark);
    bytes_finish(pixels);
    *pixels = sheet->pixels;
    if (pixels->failed) {
        json_decref(sheet->images);
        return NULL;
    }
    return json_pack("{s:i,s:I,s:s,s:s,s:o,s:I}", "width", width, "height",
                     (json_int_t)(pixels->size / 4 / (size_t)width), "encoding", "rgba8",
                     "channels", "rgba", "images", sheet->images, "not_shown",
                     (json_int_t)sheet->left_out);
}
