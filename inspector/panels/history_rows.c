#include "inspector/panels/history.h"
#include "core/base/text.h"
#include <math.h>
#include <string.h>

#define SQUARE 14.0f
#define NUMBER_WIDTH 32.0f
#define NAME_WIDTH 150.0f
#define TITLE_WIDTH 48.0f
#define DETAIL_LINE 18.0f
#define COLOR_NAN 0xff00ffffu

static struct phrase outcome_of(const json_t *verdict) {
    static const char *const rows[][2] = {{"written", "Written"},
                                          {"clipping", "Clipped"},
                                          {"culling", "Culled"},
                                          {"polygon_mode", "Not filled"},
                                          {"stipple", "Stippled out"},
                                          {"scissor", "Scissored"},
                                          {"discard", "Discarded"},
                                          {"coverage", "Sample missed"},
                                          {"alpha_test", "Failed alpha test"},
                                          {"stencil", "Failed stencil"},
                                          {"depth", "Failed depth"},
                                          {"mask", "Masked"},
                                          {"rasterizer_discard", "Not rasterized"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        if (field_is(verdict, "outcome", rows[i][0]))
            return phrase_format("%s", rows[i][1]);
    }
    return phrase_sentence(field_or_empty(verdict, "outcome"));
}

static uint32_t color_of(const json_t *verdict) {
    return field_is(verdict, "outcome", "written") ? COLOR_GOOD : COLOR_BAD;
}

/* `value` is a colour, a depth or a stencil value. Without one the square is hollow. */
static void draw_square(struct rect *line, const json_t *value) {
    struct rect square = rect_centered(cut_left(line, SQUARE), SQUARE, SQUARE);
    uint32_t color = 0xff;
    bool has_nan = false;
    for (size_t i = 0; i < 3; i++) {
        const json_t *channel = json_is_array(value) ? json_array_get(value, i) : value;
        const char *word = json_is_string(channel) ? json_string_value(channel) : "";
        double level = strcmp(word, "inf") == 0
                           ? 255
                           : json_number_value(channel) * (json_is_real(channel) ? 255 : 1);
        has_nan |= strcmp(word, "nan") == 0;
        color |= (uint32_t)lround(fmin(fmax(level, 0), 255)) << (24 - 8 * i);
    }
    if (value && !json_is_null(value))
        ui_fill(square, has_nan ? COLOR_NAN : color, 2);
    ui_outline(square, COLOR_FAINT, 2);
    cut_left(line, 3);
}

/* The fragment that the event goes by. */
static const json_t *deciding_fragment(const json_t *event) {
    const json_t *fragments = json_object_get(event, "fragments");
    size_t index = json_array_size(fragments);
    while (index && !field_is(json_array_get(fragments, index - 1), "outcome",
                              field_or_empty(event, "outcome")))
        index--;
    return index ? json_array_get(fragments, index - 1) : NULL;
}

void history_draw_summary(struct rect line, const json_t *event, const char *title,
                          const char *plane, bool is_open, bool is_hovered) {
    size_t fragments = json_array_size(json_object_get(event, "fragments"));
    bool is_draw = json_is_integer(json_object_get(event, "draw"));
    struct phrase text = phrase_format("%s %lld, %.200s: %s: %s", is_draw ? "Draw" : "Call",
                                       field_integer(event, is_draw ? "draw" : "call"), title,
                                       outcome_of(event).text, field_or_empty(event, "reason"));
    widget_offer_copy(line, text.text);
    line = rect_inset(line, GAP, 0);
    struct rect number = cut_left(&line, NUMBER_WIDTH);
    if (is_draw)
        widget_label_right(&number, FONT_SMALL, COLOR_MUTED,
                           phrase_format("%lld", field_integer(event, "draw")).text);
    cut_left(&line, GAP);
    widget_label(cut_left(&line, fminf(NAME_WIDTH, line.width / 3)), FONT_TEXT, COLOR_TEXT, title);
    cut_left(&line, GAP);
    draw_square(&line, json_object_get(json_object_get(event, "before"), plane));
    draw_square(&line, json_object_get(deciding_fragment(event),
                                       strcmp(plane, "color") == 0 ? "output" : plane));
    draw_square(&line, json_object_get(json_object_get(event, "after"), plane));
    cut_left(&line, GAP);
    widget_label_left(&line, FONT_TEXT, color_of(event), outcome_of(event).text);
    if (fragments > 1)
        widget_label_right(&line, FONT_SMALL, COLOR_FAINT,
                           phrase_count((long long)fragments, "fragment").text);
    /* An open row has its reason below it. */
    if (!is_open && !widget_label(line, FONT_SMALL, COLOR_MUTED, field_or_empty(event, "reason")) &&
        is_hovered)
        ui_tooltip(text.text);
}

/* With `digits` of 0, every digit. */
static void append_numbers(struct phrase *text, const json_t *object, const char *field,
                           const char *name, int digits) {
    const json_t *value = json_object_get(object, field);
    if (!value || json_is_null(value))
        return;
    phrase_append(text, "%s%s", *text->text ? "  " : "", name);
    for (size_t i = 0; i < (json_is_array(value) ? json_array_size(value) : 1); i++) {
        const json_t *number = json_is_array(value) ? json_array_get(value, i) : value;
        phrase_append(text, "%s%s", i ? " " : "",
                      digits && json_is_real(number)
                          ? phrase_format("%.*g", digits, json_real_value(number)).text
                          : phrase_value(number).text);
    }
}

static struct phrase describe_values(const json_t *values, const char *color, int digits) {
    struct phrase text = {""};
    append_numbers(&text, values, color, "", digits);
    append_numbers(&text, values, "depth", "depth ", digits ? digits + 2 : 0);
    append_numbers(&text, values, "stencil", "stencil ", 0);
    append_numbers(&text, values, "instance", "instance ", 0);
    append_numbers(&text, values, "primitive", "primitive ", 0);
    return *text.text ? text : phrase_format("none that can be read");
}

static void draw_values(struct sheet *sheet, const char *title, const json_t *values,
                        const char *color) {
    struct rect line;
    if (!sheet_take(sheet, DETAIL_LINE, &line))
        return;
    struct phrase exact = describe_values(values, color, 0);
    append_numbers(&exact, values, "rgba8", "\nin bytes ", 0);
    widget_offer_copy(line, phrase_format("%s: %s", title, exact.text).text);
    if (ui_is_hovered(line))
        ui_tooltip(exact.text);
    cut_left(&line, NUMBER_WIDTH + 2 * GAP);
    widget_label(cut_left(&line, TITLE_WIDTH), FONT_SMALL, COLOR_FAINT, title);
    draw_square(&line, json_object_get(values, color));
    cut_left(&line, 3);
    widget_label(line, FONT_CODE, COLOR_TEXT, describe_values(values, color, 4).text);
}

static void draw_words(struct sheet *sheet, uint32_t color, const char *text) {
    struct rect whole = sheet->content;
    cut_left(&sheet->content, NUMBER_WIDTH + 2 * GAP + TITLE_WIDTH + SQUARE + GAP);
    sheet_paragraph(sheet, FONT_SMALL, color, text);
    sheet->content = whole;
}

static void draw_verdict(struct sheet *sheet, const json_t *verdict, bool names_outcome) {
    const char *reason = field_or_empty(verdict, "reason");
    /* GL's names keep their case. */
    draw_words(sheet, color_of(verdict),
               names_outcome ? phrase_format("%s: %s", outcome_of(verdict).text, reason).text
               : strncmp(reason, "gl", 2) == 0 ? reason
                                               : phrase_sentence(reason).text);
}

/* All of the next line takes the click. Its word is cut off the sheet's right. */
static bool offer_debugger(struct sheet *sheet, int index) {
    struct rect line = {sheet->content.x, sheet->y, sheet->content.width, DETAIL_LINE};
    struct touch touch =
        rect_overlaps(line, sheet->area) ? ui_touch("fragment", index, line) : (struct touch){0};
    if (touch.is_hovered)
        ui_fill(line, COLOR_HOVER, 4);
    cut_right(&line, GAP);
    widget_label_right(&line, FONT_SMALL, COLOR_ACCENT, "Debug");
    sheet->content.width = line.width;
    return touch.is_clicked;
}

static json_t *draw_invocation(struct sheet *sheet, const json_t *event) {
    json_t *invocation = json_object_get(event, "invocation");
    bool is_clicked = offer_debugger(sheet, 0);
    struct rect line;
    sheet_take(sheet, DETAIL_LINE, &line);
    cut_left(&line, NUMBER_WIDTH + 2 * GAP);
    widget_label(cut_left(&line, TITLE_WIDTH + SQUARE + GAP), FONT_SMALL, COLOR_FAINT,
                 "Invocation");
    widget_label(line, FONT_CODE, COLOR_TEXT, phrase_value(invocation).text);
    return is_clicked ? json_pack("{s:s,s:O}", "stage", "compute", "invocation", invocation) : NULL;
}

json_t *history_draw_details(struct sheet *sheet, const json_t *event) {
    const json_t *fragments = json_object_get(event, "fragments"), *fragment;
    bool has_shader = field_is(event, "fragment_stage", "shader");
    json_t *step = NULL;
    int shaded = 0;
    float width = sheet->content.width;
    sheet->y += 2;
    draw_values(sheet, "Before", json_object_get(event, "before"), "color");
    if (json_is_array(json_object_get(event, "invocation")))
        step = draw_invocation(sheet, event);
    sheet->content.width = width;
    FOR_EACH (fragment, event, "fragments") {
        /* A request counts only the fragments that get as far as the shader. */
        bool is_shaded = has_shader && !word_is_among(field_or_empty(fragment, "outcome"),
                                                      "rasterizer_discard culling scissor");
        if (is_shaded && offer_debugger(sheet, shaded++) && !step)
            step = json_pack("{s:s,s:i}", "stage", "fragment", "fragment", shaded - 1);
        draw_values(sheet, has_shader ? "Shader" : "Output", fragment, "output");
        sheet->content.width = width;
        draw_verdict(sheet, fragment, json_array_size(fragments) > 1);
    }
    if (!json_array_size(fragments))
        draw_verdict(sheet, event, false);
    draw_values(sheet, "After", json_object_get(event, "after"), "color");
    if (*field_or_empty(event, "note"))
        draw_words(sheet, COLOR_WARNING, phrase_sentence(field_or_empty(event, "note")).text);
    sheet->y += 3;
    return step;
}
