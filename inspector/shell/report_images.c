#include "inspector/shell/report_images.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SIDE 192.0f

static void cut_out(struct texture *texture, const json_t *image, const struct reply *report,
                    size_t stride) {
    size_t x = (uint16_t)field_integer(image, "x"), y = (uint32_t)field_integer(image, "y"),
           width = (uint16_t)field_integer(image, "width"),
           height = (uint16_t)field_integer(image, "height");
    bool is_inside = width && height && (x + width) * 4 <= stride &&
                     (y + height) * stride <= report->payload_size;
    uint8_t *colors = is_inside ? malloc(width * height * 4) : NULL;
    for (size_t row = 0; colors && row < height; row++)
        memcpy(colors + row * width * 4, report->payload + (y + row) * stride + x * 4, width * 4);
    if (colors)
        texture_init(texture, (int)width, (int)height, colors);
    free(colors);
}

static void draw_cell(struct rect cell, const struct texture *texture, const json_t *image) {
    float width = (float)field_integer(image, "width"),
          height = (float)field_integer(image, "height"), zoom = SIDE / fmaxf(width, height);
    if (ui_is_hovered(cell))
        ui_tooltip(field_or_empty(image, "text"));
    struct rect well = cut_top(&cell, SIDE);
    ui_fill(well, COLOR_WELL, 0);
    if (texture->name)
        ui_image(rect_centered(well, width * zoom, height * zoom), texture->name, false);
    else
        widget_message(well, COLOR_BAD, "It cannot be shown.");
    widget_label(cut_top(&cell, ROW_HEIGHT), FONT_SMALL, COLOR_TEXT, field_or_empty(image, "name"));
}

void report_images_draw(struct report_images *images, struct sheet *sheet,
                        const struct reply *report) {
    const json_t *contact = json_object_get(json_object_get(report->result, "redaction"), "sheet"),
                 *list = json_object_get(contact, "images");
    size_t count = json_array_size(list), stride = (uint16_t)field_integer(contact, "width") * 4ul,
           columns = (size_t)fmaxf(1, (sheet->content.width + GAP) / (SIDE + GAP));
    if (!images->textures && count && (images->textures = calloc(count, sizeof(struct texture))))
        images->count = count;
    for (size_t first = 0; images->textures && first < images->count; first += columns) {
        struct rect row;
        if (!sheet_take(sheet, SIDE + ROW_HEIGHT + GAP, &row))
            continue;
        for (size_t i = first; i < first + columns && i < images->count; i++) {
            if (!images->textures[i].name)
                cut_out(&images->textures[i], json_array_get(list, i), report, stride);
            draw_cell(cut_left(&row, SIDE), &images->textures[i], json_array_get(list, i));
            cut_left(&row, GAP);
        }
    }
}

void report_images_finish(struct report_images *images) {
    for (size_t i = 0; i < images->count; i++)
        texture_finish(&images->textures[i]);
    free(images->textures);
    *images = (struct report_images){0};
}
