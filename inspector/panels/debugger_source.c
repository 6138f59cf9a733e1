/* The source, with the step's line, breakpoints, and what each line last gave in the margin. */
#include "core/protocol/step_watch.h"
#include "inspector/panels/debugger_parts.h"
#include "inspector/panels/source_view.h"
#include <ctype.h>
#include <math.h>

#define MARGIN_SHARE 0.4f
/* In less, the source gets all the room. */
#define WIDTH_FOR_MARGIN 560.0f
#define MARGIN_DIGITS 4
/* A loop's head, or a line with calls, has several steps. */
#define MARGIN_STEPS 6
/* Calls that take more steps hide what came before them on the line. */
#define LONGEST_CALL 4096

struct phrase debugger_take_rounded(struct bytes *text, int digits) {
    struct phrase rounded = {""};
    for (const char *at = text_of(text); *at && strlen(rounded.text) < sizeof rounded.text - 1;) {
        size_t whole = strspn(at, "0123456789"), length = 0;
        char *end;
        if (whole && at[whole] == '.' && isdigit((unsigned char)at[whole + 1])) {
            phrase_append(&rounded, "%.*g", (int)whole > digits ? (int)whole : digits,
                          strtod(at, &end));
            at = end;
            continue;
        }
        while (isalnum((unsigned char)at[length]) || at[length] == '_')
            length++;
        length += !length;
        phrase_append(&rounded, "%.*s", (int)length, at);
        at += length;
    }
    bytes_finish(text);
    return rounded;
}

size_t debugger_margin_step(struct debugger *debugger, int line) {
    const json_t *step =
        json_object_get(debugging_margin(&debugger->debugging), phrase_format("%d", line).text);
    return step ? (size_t)json_integer_value(step) : NO_STEP;
}

static void append_effects(struct bytes *text, const json_t *step) {
    struct bytes own = {0};
    step_append_effects(&own, step);
    text_append(text, "%s%s", text->size && own.size ? "; " : "", text_of(&own));
    bytes_finish(&own);
}

/* The step before this one on its line, if the line has not been left since but for calls. */
static size_t earlier_on_line(const struct step_log *log, size_t step) {
    const json_t *own = step_at(log, step);
    if (field_is(own, "kind", "next") || field_is(own, "kind", "enter"))
        return NO_STEP;
    for (size_t earlier = step; earlier-- && step - earlier < LONGEST_CALL;) {
        if (step_depth(log, earlier) <= step_depth(log, step))
            return step_line(log, earlier) == step_line(log, step) ? earlier : NO_STEP;
    }
    return NO_STEP;
}

/* The step that is about to run shows, faintly, what it will give. */
static void draw_margin(struct debugger *debugger, int line, struct rect margin) {
    const struct step_log *log = debugger_steps(debugger);
    size_t now = debugger->debugging.now;
    bool is_ahead = line == step_line(log, now);
    size_t last = is_ahead ? now : debugger_margin_step(debugger, line), steps[MARGIN_STEPS],
           count = 0;
    uint32_t color = is_ahead ? COLOR_FAINT : last + 1 == now ? COLOR_WARNING : COLOR_GOOD;
    struct bytes text = {0};
    if (last == NO_STEP || margin.width <= 0)
        return;
    for (size_t step = last; step != NO_STEP && count < (is_ahead ? 1 : MARGIN_STEPS);
         step = earlier_on_line(log, step))
        steps[count++] = step;
    while (count--) {
        append_effects(&text, step_at(log, steps[count]));
        color = step_not_finite(step_at(log, steps[count])) ? COLOR_BAD : color;
    }
    if (text.size && ui_is_hovered(margin))
        ui_tooltip(text_of(&text));
    widget_offer_copy(margin, text_of(&text));
    if (text.size && is_ahead)
        widget_label_left(&margin, FONT_SMALL, COLOR_FAINT, "will give");
    widget_label(margin, FONT_CODE, color, debugger_take_rounded(&text, MARGIN_DIGITS).text);
}

static void draw_arrow(struct rect mark, uint32_t color) {
    struct rect box = rect_centered(mark, 5, 9);
    struct point tip = {box.x + box.width, box.y + box.height / 2};
    ui_line((struct point){box.x, box.y}, tip, color, 2);
    ui_line((struct point){box.x, box.y + box.height}, tip, color, 2);
}

static void decorate(void *data, int line, const struct source_line *parts) {
    struct debugger *debugger = data;
    const struct debugging *debugging = &debugger->debugging;
    const struct debug_log *log = debugging_log(debugging);
    const struct breakpoint *breakpoint = debugging_breakpoint(debugging, line);
    bool is_now = line == step_line(&log->steps, debugging->now),
         is_caller = line == step_line(&log->steps, debugging_place(debugging).step),
         runs = map_get(&log->lines, (uint64_t)line);
    uint32_t color = is_now ? COLOR_WARNING : COLOR_GOOD;
    struct rect dot = rect_centered(parts->mark, 10, 10), edge = parts->whole;
    if (is_now || is_caller)
        ui_fill(parts->whole, COLOR_WITH_ALPHA(color, 34), 0);
    if (runs)
        ui_fill(cut_left(&edge, 2), COLOR_SELECTION, 0);
    if (breakpoint && runs)
        ui_fill(dot, *breakpoint->condition ? COLOR_KEYWORD : COLOR_BAD, 5);
    else if (breakpoint || ui_is_hovered(parts->mark))
        ui_outline(dot, breakpoint ? COLOR_MUTED : COLOR_BAD, 5);
    if (is_now || is_caller)
        draw_arrow(parts->mark, breakpoint && runs ? COLOR_BACKDROP : color);
    draw_margin(debugger, line, parts->margin);
}

static void explain_word(const struct debugger *debugger, const char *word) {
    struct error error = {""};
    struct bytes text = {0};
    json_t *value =
        step_watch(debugger_steps(debugger), debugging_place(&debugger->debugging), word, &error);
    const json_t *leaf;
    if (json_object_get(value, "values")) {
        text_append(&text, "%s %s = ", field_or_empty(value, "type"), word);
        step_append_values(&text, value);
    }
    FOR_EACH (leaf, value, "leaves") {
        if (leaf_index == 16) {
            text_append(&text, "\n…");
            break;
        }
        text_append(&text, "%s%s = ", leaf_index ? "\n" : "", field_or_empty(leaf, "name"));
        step_append_values(&text, leaf);
    }
    if (text.size)
        ui_tooltip(text_of(&text));
    bytes_finish(&text);
    json_decref(value);
}

void debugger_draw_source(struct debugger *debugger, struct rect area) {
    struct debugging *debugging = &debugger->debugging;
    const struct step_log *log = debugger_steps(debugger);
    if (debugger->shown_moves != debugging->moves || debugger->shown_width != area.width) {
        debugger->shown_width = area.width;
        debugger->shown_moves = debugging->moves;
        debugger->cursor_line = 0;
        /* A new source may bring a scroll bar, and then wraps in other places. */
        debugger->passes_to_seek = 2;
    }
    struct source_view view = {
        json_object_get(log->answer, "source"),
        .chosen_line = debugger->cursor_line,
        .sought_line =
            debugger->passes_to_seek ? step_line(log, debugging_place(debugging).step) : 0,
        .wraps = true,
        .search = &debugger->search,
        .margin_width = area.width < WIDTH_FOR_MARGIN ? 0 : roundf(area.width * MARGIN_SHARE),
        .decorate = decorate,
        .data = debugger};
    if (debugger->passes_to_seek && debugger->passes_to_seek--)
        ui_wake_after(0);
    source_view_draw(&view, area);
    if (view.is_mark_clicked)
        debugging_toggle_breakpoint(debugging, view.clicked_line);
    else if (view.is_double_clicked)
        debugging_run_to_line(debugging, view.clicked_line);
    else if (view.clicked_line)
        debugger->cursor_line = view.clicked_line;
    if (*view.hovered_word && !isdigit((unsigned char)*view.hovered_word))
        explain_word(debugger, view.hovered_word);
}
