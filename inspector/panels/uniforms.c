/* The values of the program's uniforms and uniform blocks. */
#include "inspector/panels/panels.h"
#include <math.h>

#define LINE 18.0f
#define CELL_WIDTH 84.0f

/* Shortened where the cell is narrow; the tooltip has every digit. */
static void draw_number(struct rect cell, const json_t *value) {
    struct phrase text = phrase_value(value);
    for (int digits = 5; json_is_real(value) && digits > 0; digits--) {
        text = phrase_format("%.*g", digits, json_real_value(value));
        if (text_width(FONT_CODE, text.text) + GAP <= cell.width)
            break;
    }
    /* Only a float that is not finite comes as a text. */
    widget_label_right(&cell, FONT_CODE, json_is_string(value) ? COLOR_BAD : COLOR_TEXT, text.text);
}

/* A matrix has its rows as in mathematics, though its values come column by column. */
static void draw_uniform(struct sheet *sheet, const json_t *uniform, int index) {
    const json_t *values = json_object_get(uniform, "values");
    const char *type = field_text(uniform, "type");
    size_t count = json_array_size(values), columns = count ? count : 1, rows = 1;
    struct rect area;
    if (type[0] == 'm' && type[1] && type[2] && type[3] >= '2' && type[3] <= '4') {
        columns = (size_t)(type[3] - '0');
        rows = (count + columns - 1) / columns;
    }
    float cell_width = fminf(sheet->content.width / 4, CELL_WIDTH),
          title_width = text_width(FONT_CODE, field_text(uniform, "name")) +
                        text_width(FONT_SMALL, type) + 2 * GAP;
    bool is_one_line = count <= 1 || (rows == 1 && title_width + (float)columns * cell_width <=
                                                       sheet->content.width);
    if (!sheet_take(sheet, (float)(is_one_line ? 1 : 1 + rows) * LINE + 2, &area))
        return;
    if (ui_touch("uniform", index, area).is_hovered) {
        ui_fill(rect_inset(area, -4, 0), COLOR_HOVER, 4);
        struct phrase whole = phrase_format("%s %s = %s", type, field_text(uniform, "name"),
                                            phrase_value(values).text);
        ui_tooltip(whole.text);
        widget_offer_copy(area, whole.text);
    }
    struct rect line = {area.x, area.y, area.width, LINE};
    cut_top(&area, is_one_line ? 0 : LINE);
    if (count == 1) {
        struct phrase text = phrase_value(values);
        widget_label_right(&line, FONT_CODE,
                           json_is_string(json_array_get(values, 0)) ? COLOR_BAD : COLOR_TEXT,
                           text.text);
    }
    widget_label_left(&line, FONT_CODE, COLOR_MUTED, field_text(uniform, "name"));
    widget_label(line, FONT_SMALL, COLOR_FAINT, type);

    for (size_t i = 0; count > 1 && i < count; i++) {
        size_t column = i / rows, row = i % rows;
        draw_number((struct rect){area.x + area.width - (float)(columns - column) * cell_width,
                                  area.y + (float)row * LINE, cell_width, LINE},
                    json_array_get(values, i));
    }
}

static void draw_uniforms(struct sheet *sheet, const json_t *uniforms, int *count) {
    for (size_t i = 0; i < json_array_size(uniforms); i++)
        draw_uniform(sheet, json_array_get(uniforms, i), (*count)++);
}

static void draw_block(struct sheet *sheet, const json_t *block, int *count) {
    const json_t *members = json_object_get(block, "members");
    sheet_heading(sheet, phrase_format("block %s", field_text(block, "name")).text,
                  phrase_format("binding %lld, buffer %lld + %lld", field_integer(block, "binding"),
                                field_integer(block, "buffer"), field_integer(block, "offset"))
                      .text);
    draw_uniforms(sheet, members, count);
    if (!json_array_size(members))
        sheet_paragraph(sheet, FONT_SMALL, COLOR_WARNING, "No buffer with data is bound for it.");
}

static void draw(struct inspector *inspector, struct panel *panel) {
    const json_t *programs = json_object_get(panel_program_state(inspector, panel), "programs"),
                 *program;
    struct sheet sheet = sheet_begin("uniforms", panel->body, 0);
    size_t index;
    int count = 0;
    json_array_foreach(programs, index, program) {
        const json_t *uniforms = json_object_get(program, "uniforms"),
                     *blocks = json_object_get(program, "blocks");
        sheet_heading(&sheet, phrase_object("program", program).text, "");
        draw_uniforms(&sheet, uniforms, &count);
        for (size_t i = 0; i < json_array_size(blocks); i++)
            draw_block(&sheet, json_array_get(blocks, i), &count);
        if (!json_array_size(uniforms) && !json_array_size(blocks))
            sheet_paragraph(&sheet, FONT_SMALL, COLOR_FAINT, "It has no uniforms.");
    }
    sheet_end(&sheet);
}

const struct panel_type uniforms_panel = {"Uniforms", DOCK_RIGHT_MIDDLE, 0, .draw = draw};
