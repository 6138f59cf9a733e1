#include "inspector/panels/state_fixed.h"

#define LINE 17.0f
#define CELL_WIDTH 90.0f

static bool is_matrix(const json_t *entry) {
    return json_array_size(json_object_get(entry, "value")) == 16;
}

/* Its rows are as in mathematics, though its values come column by column. */
static void draw_matrix(struct sheet *sheet, const json_t *values) {
    for (size_t row = 0; row < 4; row++) {
        struct rect line;
        if (!sheet_take(sheet, LINE, &line))
            continue;
        widget_offer_copy(line, phrase_value(values).text);
        cut_left(&line, 2 * GAP);
        float width = line.width < 4 * CELL_WIDTH ? line.width / 4 : CELL_WIDTH;
        for (size_t column = 0; column < 4; column++) {
            const json_t *value = json_array_get(values, 4 * column + row);
            struct rect cell = cut_left(&line, width);
            widget_label_right(&cell, FONT_CODE, json_is_number(value) ? COLOR_TEXT : COLOR_BAD,
                               json_is_number(value)
                                   ? phrase_format("%.4g", json_number_value(value) + 0).text
                                   : phrase_value(value).text);
        }
    }
}

struct phrase fixed_entry_begin(struct sheet *sheet, const json_t *entry, const char **group) {
    struct rect line;
    if (!field_is(entry, "group", *group) && sheet_take(sheet, LINE + 4, &line))
        widget_label(line, FONT_BOLD, COLOR_TEXT, field_or_empty(entry, "group"));
    *group = field_or_empty(entry, "group");
    line = (struct rect){sheet->content.x, sheet->y, sheet->content.width / 2, ROW_HEIGHT - 1};
    if (rect_overlaps(line, sheet->area) && ui_is_hovered(line))
        ui_tooltip(field_or_empty(entry, "name"));
    return is_matrix(entry) ? (struct phrase){""} : phrase_value(json_object_get(entry, "value"));
}

void fixed_entry_end(struct sheet *sheet, const json_t *entry) {
    if (json_object_get(entry, "meaning"))
        sheet_paragraph(sheet, FONT_SMALL, COLOR_KEYWORD, field_or_empty(entry, "meaning"));
    if (json_object_get(entry, "source"))
        sheet_paragraph(sheet, FONT_CODE, COLOR_TEXT, field_or_empty(entry, "source"));
    if (is_matrix(entry) && !field_is_true(entry, "initial"))
        draw_matrix(sheet, json_object_get(entry, "value"));
}
