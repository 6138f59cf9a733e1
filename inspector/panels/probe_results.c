/* What a probe found: a list of variables, or one as an image. */
#include "inspector/client/image.h"
#include "inspector/panels/probe.h"
#include "inspector/ui/viewer.h"
#include <math.h>
#include <string.h>

#define LINE 17.0f

/* `step` values apart, from `first`. Each has fewer digits if they would not fit otherwise. */
static void draw_numbers(struct rect line, const json_t *values, size_t first, size_t step) {
    struct phrase text;
    bool is_finite = true;
    for (int digits = 9; digits >= 3; digits--) {
        text = (struct phrase){""};
        for (size_t i = first; i < json_array_size(values); i += step) {
            const json_t *value = json_array_get(values, i);
            is_finite &= !json_is_string(value);
            phrase_append(&text, "%s%s", i > first ? "  " : "",
                          json_is_real(value) && digits < 9
                              ? phrase_format("%.*g", digits, json_real_value(value)).text
                              : phrase_value(value).text);
        }
        if (text_width(FONT_CODE, text.text) <= line.width)
            break;
    }
    widget_label_right(&line, FONT_CODE, is_finite ? COLOR_TEXT : COLOR_BAD, text.text);
}

/* A matrix has its rows as in mathematics. Returns whether it was clicked. */
static bool draw_variable(struct sheet *sheet, const json_t *variable, int index, bool can_show) {
    const json_t *values = json_object_get(variable, "values");
    const char *type = field_text(variable, "type"), *name = field_text(variable, "name");
    size_t count = json_array_size(values), rows = strlen(type) > 3 && *type == 'm' && type[3] > '1'
                                                       ? count / (size_t)(type[3] - '0')
                                                       : 1;
    float title = text_width(FONT_CODE, name) + text_width(FONT_SMALL, type) + 3 * GAP;
    bool is_one_line = rows == 1 && title + (float)count * text_width(FONT_CODE, "-0.000 ") <=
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
    struct sheet sheet = sheet_begin("variables", area, 0);
    size_t index;
    if (field_flag(answer, "discarded"))
        sheet_paragraph(&sheet, FONT_SMALL, COLOR_WARNING, "The shader discards this fragment.");
    if (*describe_unset(answer).text)
        sheet_paragraph(&sheet, FONT_SMALL, COLOR_WARNING, describe_unset(answer).text);
    json_array_foreach(variables, index, item) {
        if (!field_is(item, "scope", scope))
            sheet_heading(&sheet, scope = field_text(item, "scope"), "");
        if (draw_variable(&sheet, item, (int)index, field_is(answer, "stage", "fragment")))
            clicked = field_text(item, "name");
    }
    json_array_foreach(json_object_get(answer, "shortened"), index, item) {
        sheet_paragraph(&sheet, FONT_SMALL, COLOR_FAINT,
                        phrase_format("%s has %lld elements. Type a later one in the field above.",
                                      field_text(item, "name"), field_integer(item, "length"))
                            .text);
    }
    sheet_end(&sheet);
    return clicked;
}

void probe_draw_image(struct inspector *inspector, const struct reply *reply, struct rect area) {
    static struct viewer viewer;
    static bool is_fitted = true;
    struct image *image = reply->data;
    struct rect footer = rect_inset(cut_bottom(&area, ROW_HEIGHT + GAP), PADDING, 0);
    struct phrase unset = describe_unset(reply->result);
    if (*unset.text)
        widget_label(rect_inset(cut_top(&area, ROW_HEIGHT), PADDING, 0), FONT_SMALL, COLOR_WARNING,
                     unset.text);
    if (widget_button_right(&footer, "fit", "Auto range", is_fitted))
        is_fitted = !is_fitted;
    image_set_range(image, (struct range){.kind = is_fitted ? RANGE_FITTED : RANGE_USUAL});
    viewer_draw(&viewer, area, image_texture(image), image->width, image->height);
    if (viewer.has_pixel && viewer.is_tapped)
        inspector->pixel =
            (struct pixel){viewer.pixel_x, viewer.pixel_y, inspector->pixel.clicks + 1};
    if (inspector->pixel.clicks)
        viewer_mark_pixel(&viewer, area, inspector->pixel.x, inspector->pixel.y);
    struct phrase text =
        viewer.has_pixel
            ? phrase_format("%d, %d   %s", viewer.pixel_x, viewer.pixel_y,
                            image_describe_pixel(image, viewer.pixel_x, viewer.pixel_y).text)
            : phrase_format("Black is %.4g and white %.4g", image->black, image->white);
    if (viewer.has_pixel)
        widget_offer_copy(area, text.text);
    /* Every digit matters more than the button. */
    if (viewer.has_pixel)
        ui_fill(footer = (struct rect){footer.x, footer.y, area.width - 2 * PADDING, footer.height},
                COLOR_PANEL, 0);
    widget_label(footer, FONT_SMALL, viewer.has_pixel ? COLOR_TEXT : COLOR_MUTED, text.text);
}
