/* What a probe found: a list of variables, or one as an image. */
#include "inspector/model/image.h"
#include "inspector/panels/probe.h"

#include <math.h>
#include <string.h>

#define LINE 17.0f

/* Every `step`th value from `first`, in columns. */
static void draw_numbers(struct rect line, const json_t *values, size_t first, size_t step) {
    size_t columns = json_array_size(values) / step;
    float width = fminf(line.width / (float)columns, text_width(FONT_CODE, "-0.000000000000"));
    while (columns--) {
        const json_t *value = json_array_get(values, first + columns * step);
        /* Only a float that is not finite comes as a text. */
        panel_draw_number(cut_right(&line, width), value, 8,
                          json_is_string(value) ? COLOR_BAD : COLOR_TEXT);
    }
}

/* A matrix has its rows as in mathematics. Returns whether it was clicked. */
static bool draw_variable(struct sheet *sheet, const json_t *variable, int index, bool can_show) {
    const json_t *values = json_object_get(variable, "values");
    const char *type = field_or_empty(variable, "type"), *name = field_or_empty(variable, "name");
    size_t count = json_array_size(values), rows = strlen(type) > 3 && *type == 'm' && type[3] > '1'
                                                       ? count / (size_t)(type[3] - '0')
                                                       : 1;
    float title = text_width(FONT_CODE, name) + text_width(FONT_SMALL, type) + 3 * GAP;
    bool is_one_line = rows == 1 && title + (float)count * text_width(FONT_CODE, "-0.0000 ") <=
                                        sheet->content.width;
    struct rect area;
    if (!sheet_take(sheet, (float)(is_one_line ? 1 : 1 + rows) * LINE, &area))
        return false;
    struct touch touch = ui_touch("variable", index, area);
    can_show &= rows == 1;
    if (touch.is_hovered) {
        struct phrase whole = phrase_format("%s %s = %s", type, name, phrase_value(values).text);
        ui_fill(rect_inset(area, -4, 0), COLOR_HOVER, 4);
        widget_offer_copy(area, whole.text);
        phrase_append(&whole, "%s", can_show ? "\nClick to see it over the whole draw." : "");
        ui_tooltip(whole.text);
    }
    struct rect line = cut_top(&area, LINE);
    widget_label_left(&line, FONT_CODE, COLOR_MUTED, name);
    widget_label_left(&line, FONT_SMALL, COLOR_FAINT, type);
    for (size_t row = 0; row < rows; row++)
        draw_numbers(is_one_line ? line : cut_top(&area, LINE), values, row, rows);
    return touch.is_clicked && can_show;
}

static struct phrase describe_unset(const json_t *answer) {
    const json_t *unset = json_object_get(answer, "unset");
    return json_array_size(unset)
               ? phrase_format("The capture has no value for what the program does not use: %s",
                               phrase_value(unset).text)
               : (struct phrase){""};
}

const char *probe_draw_values(const json_t *answer, struct rect area) {
    const json_t *variables = json_object_get(answer, "variables"), *item;
    const char *scope = "local", *clicked = NULL;
    panel_draw_check(&area, answer);
    struct sheet sheet = sheet_begin("variables", area, 0);
    size_t index;
    if (field_is_true(answer, "discarded"))
        sheet_paragraph(&sheet, FONT_SMALL, COLOR_WARNING, "The shader discards this fragment.");
    if (*describe_unset(answer).text)
        sheet_paragraph(&sheet, FONT_SMALL, COLOR_WARNING, describe_unset(answer).text);
    json_array_foreach(variables, index, item) {
        if (!field_is(item, "scope", scope))
            sheet_heading(&sheet, scope = field_or_empty(item, "scope"), "");
        if (draw_variable(&sheet, item, (int)index, field_is(answer, "stage", "fragment")))
            clicked = field_or_empty(item, "name");
    }
    json_array_foreach(json_object_get(answer, "shortened"), index, item) {
        sheet_paragraph(&sheet, FONT_SMALL, COLOR_FAINT,
                        phrase_format("%s has %lld elements. Type a later one in the field above.",
                                      field_or_empty(item, "name"), field_integer(item, "length"))
                            .text);
    }
    sheet_end(&sheet);
    return clicked;
}

static struct phrase describe_pixel(const struct reply *reply, int x, int y) {
    const struct image *image = reply->data;
    const json_t *spans = json_object_get(reply->result, "spans");
    json_int_t pixel = (json_int_t)y * image->pixels.width + x;
    for (size_t i = 0; i < json_array_size(spans); i += 2) {
        json_int_t offset = pixel - json_integer_value(json_array_get(spans, i));
        if (offset >= 0 && offset < json_integer_value(json_array_get(spans, i + 1)))
            return phrase_format("%d, %d   %s", x, y, image_describe_pixel(image, x, y).text);
    }
    return phrase_format("%d, %d   no fragment got there", x, y);
}

void probe_draw_image(struct probe_view *view, struct inspector *inspector,
                      const struct reply *reply, struct rect area) {
    struct viewer *viewer = &view->viewer;
    struct image *image = reply->data;
    struct rect footer = rect_inset(cut_bottom(&area, ROW_HEIGHT + GAP), PADDING, 0);
    struct phrase unset = describe_unset(reply->result);
    panel_draw_check(&area, reply->result);
    if (*unset.text)
        widget_label(rect_inset(cut_top(&area, ROW_HEIGHT), PADDING, 0), FONT_SMALL, COLOR_WARNING,
                     unset.text);
    image_set_range(image,
                    (struct display_range){.kind = view->is_fitted ? RANGE_FITTED : RANGE_USUAL});
    if (!image_view(image, viewer, area, inspector->flips_targets))
        return;
    panel_pick_pixel(inspector, viewer, area);
    if (viewer->has_pixel) {
        struct phrase text = describe_pixel(reply, viewer->pixel_x, viewer->pixel_y);
        widget_offer_copy(area, text.text);
        widget_label(footer, FONT_SMALL, COLOR_TEXT, text.text);
        return;
    }
    if (widget_button_right(&footer, "fit", "Auto range", view->is_fitted))
        view->is_fitted = !view->is_fitted;
    widget_label(
        footer, FONT_SMALL, COLOR_MUTED,
        phrase_format("range %.4g to %.4g; Z enlarges", image->range.black, image->range.white)
            .text);
}
