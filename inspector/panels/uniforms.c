/* The values of the program's uniforms and uniform blocks. Those that have changed come first. */
#include "core/protocol/edit_names.h"
#include "inspector/model/value_edits.h"
#include "inspector/panels/links.h"
#include <math.h>

#define LINE 18.0f
#define CELL_WIDTH 84.0f

static uint32_t color_of(const json_t *uniform, size_t component) {
    const json_t *value = json_array_get(json_object_get(uniform, "values"), component),
                 *old = json_array_get(json_object_get(uniform, "old"), component);
    /* Only a float that is not finite comes as a text. */
    return json_is_string(value)              ? COLOR_BAD
           : field_is_true(uniform, "edited") ? COLOR_KEYWORD
           : old && !json_equal(old, value)   ? COLOR_WARNING
                                              : COLOR_TEXT;
}

/* A matrix has its rows as in mathematics, though its values come column by column. Gives whether
 * its value was clicked. */
static bool draw_uniform(struct sheet *sheet, const json_t *uniform, struct links *links) {
    const json_t *values = json_object_get(uniform, "values"),
                 *old = json_object_get(uniform, "old");
    const char *type = field_or_empty(uniform, "type");
    size_t count = json_array_size(values), columns = count ? count : 1, rows = 1;
    struct rect area;
    if (type[0] == 'm' && type[1] && type[2] && type[3] >= '2' && type[3] <= '4') {
        columns = (size_t)(type[3] - '0');
        rows = (count + columns - 1) / columns;
    }
    float cell_width = fminf(sheet->content.width / 4, CELL_WIDTH),
          title_width = text_width(FONT_CODE, field_or_empty(uniform, "name")) +
                        text_width(FONT_SMALL, type) + 2 * GAP;
    struct phrase call = phrase_format("call %lld", field_integer(uniform, "set_by"));
    float link_width =
        old && field_integer(uniform, "set_by") ? text_width(FONT_SMALL, call.text) : 0;
    bool is_one_line =
        count <= 1 || (rows == 1 && title_width + link_width + (float)columns * cell_width <=
                                        sheet->content.width);
    if (!sheet_take(sheet, (float)(is_one_line ? 1 : 1 + rows) * LINE + 2, &area))
        return false;
    struct rect rest = area, cells = is_one_line ? cut_right(&rest, (float)columns * cell_width)
                                                 : cut_bottom(&rest, (float)rows * LINE + 2);
    bool is_clicked = panel_draw_editable(uniform, links->count, cells);
    struct touch touch = ui_touch("uniform", links->count++, rest);
    if (touch.is_clicked && field_integer(uniform, "set_by"))
        inspector_select_call(links->inspector, field_integer(uniform, "set_by"));
    if (ui_is_hovered(area)) {
        ui_fill(rect_inset(area, -4, 0), COLOR_HOVER, 4);
        struct phrase whole = phrase_format("%s %s = %s", type, field_or_empty(uniform, "name"),
                                            phrase_value(values).text);
        widget_offer_copy(area, whole.text);
        if (old)
            phrase_append(&whole, "\nAt the previous draw: %s", phrase_value(old).text);
        if (field_integer(uniform, "set_by"))
            phrase_append(&whole, "\nSet by %s; click the name to go there", call.text);
        phrase_append(&whole, "\nClick the value to edit it%s",
                      rows > 1 ? ", column by column" : "");
        ui_tooltip(whole.text);
    }
    if (old)
        ui_fill((struct rect){area.x - 7, area.y + 3, 2, area.height - 6}, COLOR_WARNING, 1);
    struct rect line = {area.x, area.y, area.width, LINE};
    cut_top(&area, is_one_line ? 0 : LINE);
    if (count == 1) {
        struct phrase text = phrase_value(values);
        widget_label_right(&line, FONT_CODE, color_of(uniform, 0), text.text);
    }
    widget_label_left(&line, FONT_CODE, COLOR_MUTED, field_or_empty(uniform, "name"));
    widget_label_left(&line, FONT_SMALL, COLOR_FAINT, type);
    if (field_is_true(uniform, "edited"))
        widget_label_left(&line, FONT_SMALL, COLOR_KEYWORD, "edited");
    if (link_width > 0)
        widget_label_left(&line, FONT_SMALL, COLOR_ACCENT, call.text);
    struct phrase was = phrase_format("%s →", old ? phrase_value(old).text : "");
    /* Part of a number would mislead, and the tooltip has it. */
    if (old && count == 1 && text_width(FONT_SMALL, was.text) <= line.width)
        widget_label_right(&line, FONT_SMALL, COLOR_FAINT, was.text);

    for (size_t i = 0; count > 1 && i < count; i++) {
        size_t column = i / rows, row = i % rows;
        panel_draw_number(
            (struct rect){area.x + area.width - (float)(columns - column) * cell_width,
                          area.y + (float)row * LINE, cell_width, LINE},
            json_array_get(values, i), 5, color_of(uniform, i));
    }
    return is_clicked;
}

/* Those of the block, or if that is NULL the program's own. */
static void draw_uniforms(struct sheet *sheet, const json_t *program, const json_t *block,
                          struct links *links) {
    struct bytes name = {0};
    const json_t *uniform;
    for (int has_changed = 1; has_changed >= 0; has_changed--) {
        FOR_EACH (uniform, block ? block : program, block ? "members" : "uniforms") {
            if (json_is_array(json_object_get(uniform, "old")) != has_changed ||
                !draw_uniform(sheet, uniform, links))
                continue;
            edit_name_member(&name, block, uniform);
            value_edits_open(links->inspector, text_of(&name), json_object_get(uniform, "values"),
                             program);
        }
    }
    bytes_finish(&name);
}

static void draw_block(struct sheet *sheet, const json_t *program, const json_t *block,
                       struct links *links) {
    const json_t *members = json_object_get(block, "members");
    sheet_heading(sheet, phrase_format("block %s", field_or_empty(block, "name")).text,
                  phrase_format("binding %lld, buffer %lld + %lld", field_integer(block, "binding"),
                                field_integer(block, "buffer"), field_integer(block, "offset"))
                      .text);
    draw_uniforms(sheet, program, block, links);
    if (!json_array_size(members))
        sheet_paragraph(sheet, FONT_SMALL, COLOR_WARNING, "No buffer with data is bound for it.");
}

static void draw(struct panel *panel) {
    const json_t *state = panel_program_state(panel), *program;
    struct sheet sheet = sheet_begin("uniforms", panel->body, 0);
    struct links links = {panel->inspector, 0};
    FOR_EACH (program, state, "programs") {
        const json_t *uniforms = json_object_get(program, "uniforms"),
                     *blocks = json_object_get(program, "blocks");
        sheet_heading(&sheet, phrase_object("program", program).text, "");
        draw_uniforms(&sheet, program, NULL, &links);
        for (size_t i = 0; i < json_array_size(blocks); i++)
            draw_block(&sheet, program, json_array_get(blocks, i), &links);
        if (!json_array_size(uniforms) && !json_array_size(blocks))
            sheet_paragraph(&sheet, FONT_SMALL, COLOR_FAINT, "It has no uniforms.");
    }
    sheet_end(&sheet);
}

const struct panel_type uniforms_panel = {"Uniforms", DOCK_RIGHT_MIDDLE, 0, .draw = draw};
