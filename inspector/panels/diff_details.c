/* What differs between two draws, as rows. */
#include "inspector/panels/diff.h"
#include "inspector/panels/links.h"

#define KIND_WIDTH 58.0f

/* Only A's calls can be selected, so only they are links. */
static void draw_origin(struct links *links, struct sheet *sheet, const json_t *input,
                        const char *side) {
    const json_t *writer = json_object_get(json_object_get(input, "written_by"), side),
                 *object = json_object_get(json_object_get(input, "object"), side),
                 *call = writer ? writer : json_object_get(json_object_get(input, "set_by"), side);
    struct rect line;
    if ((!json_is_object(call) && !json_is_object(object)) ||
        !sheet_take(sheet, ROW_HEIGHT - 3, &line))
        return;
    struct phrase words = phrase_format("%s:", *side == 'a' ? "A" : "B"),
                  place = json_is_integer(json_object_get(call, "draw"))
                              ? phrase_format("frame %lld, draw %lld", field_integer(call, "frame"),
                                              field_integer(call, "draw"))
                              : phrase_format("call %lld", field_integer(call, "call"));
    if (json_is_object(object))
        phrase_append(&words, " %s,", phrase_object(field_or_empty(object, "kind"), object).text);
    phrase_append(&words, " %s",
                  !writer                ? "set by"
                  : json_is_object(call) ? "last written by"
                                         : "written before these frames");
    cut_left(&line, KIND_WIDTH);
    widget_label_left(&line, FONT_SMALL, COLOR_FAINT, words.text);
    if (!json_is_object(call))
        return;
    struct rect room = cut_left(&line, text_width(FONT_SMALL, place.text));
    if (*side != 'a')
        widget_label(room, FONT_SMALL, COLOR_MUTED, place.text);
    else if (widget_link_right(&room, "origin", links->count++, place.text))
        link_follow(links->inspector, call);
    cut_left(&line, GAP + 2);
    widget_offer_copy(line, field_or_empty(call, "text"));
    widget_label(line, FONT_SMALL, COLOR_FAINT, field_or_empty(call, "text"));
}

static void draw_lines(struct sheet *sheet, const json_t *lines) {
    for (size_t i = 0; i < json_array_size(lines); i++) {
        const json_t *item = json_array_get(lines, i);
        bool is_a = field_is(item, "side", "a");
        struct rect line;
        if (!sheet_take(sheet, ROW_HEIGHT - 2, &line))
            continue;
        ui_fill(line, COLOR_WITH_ALPHA(is_a ? COLOR_BAD : COLOR_GOOD, 24), 0);
        widget_label(cut_left(&line, KIND_WIDTH), FONT_CODE, is_a ? COLOR_BAD : COLOR_GOOD,
                     phrase_format(" %s %lld", is_a ? "A" : "B", field_integer(item, "line")).text);
        widget_offer_copy(line, field_or_empty(item, "text"));
        widget_label_or_tip(line, FONT_CODE, COLOR_TEXT, field_or_empty(item, "text"));
    }
}

static void draw_value(struct sheet *sheet, const char *side, const json_t *value) {
    struct rect whole = sheet->content, mark = cut_left(&sheet->content, 2 * PADDING);
    widget_label((struct rect){mark.x, sheet->y, mark.width, ROW_HEIGHT - 2}, FONT_SMALL,
                 COLOR_MUTED, side);
    sheet_paragraph(sheet, FONT_SMALL, COLOR_TEXT,
                    json_is_null(value) ? "none" : phrase_value(value).text);
    sheet->content = whole;
}

/* Two values that do not fit on the line go below it, where they can be compared. */
static void draw_entry(struct sheet *sheet, const json_t *entry) {
    const char *name = field_or_empty(entry, "name"), *message = field_or_empty(entry, "message");
    struct rect line;
    sheet_take(sheet, ROW_HEIGHT, &line);
    widget_offer_copy(
        line, phrase_format("%s %s: %s", field_or_empty(entry, "kind"), name, message).text);
    widget_label(cut_left(&line, KIND_WIDTH), FONT_SMALL, COLOR_MUTED,
                 field_or_empty(entry, "kind"));
    widget_label_left(&line, FONT_CODE, COLOR_WARNING, name);
    if (text_width(FONT_TEXT, message) <= line.width) {
        widget_label(line, FONT_TEXT, COLOR_TEXT, message);
        return;
    }
    struct rect whole = sheet->content;
    cut_left(&sheet->content, KIND_WIDTH);
    if (json_object_get(entry, "a") && !json_object_get(entry, "elements")) {
        draw_value(sheet, "A", json_object_get(entry, "a"));
        draw_value(sheet, "B", json_object_get(entry, "b"));
    } else {
        sheet_paragraph(sheet, FONT_TEXT, COLOR_TEXT, message);
    }
    sheet->content = whole;
}

void diff_draw_details(struct inspector *inspector, struct sheet *sheet, const json_t *pair) {
    const json_t *outputs = json_object_get(pair, "outputs"),
                 *inputs = json_object_get(pair, "inputs"), *entry;
    struct links links = {inspector, 0};
    if (json_object_get(pair, "follows")) {
        bool is_in_a = json_is_object(json_object_get(pair, "a"));
        sheet_heading(sheet, is_in_a ? "Only A has this draw" : "Only B has this draw",
                      json_array_size(outputs) ? "what it changes" : "it changes nothing");
        sheet_paragraph(sheet, FONT_CODE, COLOR_MUTED,
                        field_or_empty(json_object_get(pair, is_in_a ? "a" : "b"), "text"));
    } else {
        sheet_heading(sheet, "Outputs", json_array_size(outputs) ? "" : "the same");
    }
    FOR_EACH (entry, pair, "outputs") {
        draw_entry(sheet, entry);
    }
    if (!json_object_get(pair, "follows"))
        sheet_heading(sheet, "Inputs", json_array_size(inputs) ? "" : "no difference found");
    FOR_EACH (entry, pair, "inputs") {
        draw_entry(sheet, entry);
        draw_lines(sheet, json_object_get(entry, "lines"));
        if (json_object_get(entry, "lines"))
            continue;
        draw_origin(&links, sheet, entry, "a");
        draw_origin(&links, sheet, entry, "b");
    }
    if (field_integer(pair, "omitted_inputs"))
        sheet_paragraph(sheet, FONT_SMALL, COLOR_FAINT,
                        phrase_format("and %lld more", field_integer(pair, "omitted_inputs")).text);
}
