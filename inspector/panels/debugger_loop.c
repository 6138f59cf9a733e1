/* A loop as a table of its turns by the variables that they write. */
#include "inspector/panels/debugger_parts.h"
#include <math.h>

#define LINE 18.0f
#define DIGITS 5
#define COLUMN_GAP 18.0f

static const json_t *loop_at(const struct step_log *log, size_t loop) {
    return json_array_get(json_object_get(log->answer, "loops"), loop);
}

/* The innermost that is running, or else the one that ended last, or else the first. */
static size_t find_loop(const struct step_log *log, size_t now) {
    size_t found = 0;
    const json_t *loop;
    json_int_t latest = -1;
    FOR_EACH (loop, log->answer, "loops") {
        json_int_t end = field_integer(loop, "last_step");
        if (field_integer(loop, "first_step") > (json_int_t)now)
            break;
        if (end >= (json_int_t)now || end > latest) {
            found = loop_index;
            latest = end;
        }
    }
    return found;
}

static size_t find_row(const json_t *rows, size_t now) {
    size_t low = 0, high = json_array_size(rows);
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *((size_t)field_integer(json_array_get(rows, middle), "step") <= now ? &low : &high) =
            middle;
    }
    return low;
}

static void take_loop(struct debugger *debugger) {
    struct loop_table *table = &debugger->loop;
    const struct step_log *log = debugger_steps(debugger);
    size_t loop = find_loop(log, debugger->debugging.now);
    for (int i = 0;
         i < table->outwards && json_is_integer(json_object_get(loop_at(log, loop), "parent")); i++)
        loop = (size_t)field_integer(loop_at(log, loop), "parent");
    if (table->log == debugger->debugging.reply && table->loop == loop)
        return;
    reply_replace(&table->log, debugger->debugging.reply);
    json_decref(table->rows);
    table->rows = step_loop_table(log, table->loop = loop);
    table->first_column = 0;
    memset(table->widths, 0, sizeof table->widths);
}

/* Takes the cell off `line`. A column only ever grows, as wider values come into sight. */
static void draw_cell(struct loop_table *table, struct rect *line, size_t column, enum font font,
                      uint32_t color, const char *text) {
    float width = text_width(font, text) + COLUMN_GAP;
    if (width > table->widths[column]) {
        table->widths[column] = width;
        ui_wake_after(0);
    }
    widget_label(cut_left(line, table->widths[column]), font, color, text);
}

/* With no row, the headings. Gives whether all columns fit. */
static bool draw_line(struct loop_table *table, const json_t *row, struct rect line) {
    const json_t *columns = json_object_get(table->rows, "columns");
    size_t column = (size_t)table->first_column;
    line = rect_inset(line, GAP, 0);
    widget_label(cut_left(&line, text_width(FONT_CODE, "0000000")), row ? FONT_CODE : FONT_SMALL,
                 COLOR_FAINT, row ? phrase_value(json_object_get(row, "turn")).text : "turn");
    for (; column < json_array_size(columns) && column < COUNT_OF(table->widths) && line.width > 0;
         column++) {
        const json_t *cell = json_array_get(json_object_get(row, "cells"), column);
        struct bytes text = {0};
        if (strchr(field_or_empty(cell, "name"), '[') || json_object_get(cell, "coordinate"))
            step_append_leaf(&text, cell);
        else if (json_is_object(cell))
            step_append_values(&text, cell);
        if (row)
            draw_cell(table, &line, column, FONT_CODE, debugger_color_of(cell, COLOR_TEXT),
                      debugger_take_rounded(&text, DIGITS).text);
        else
            draw_cell(table, &line, column, FONT_SMALL, COLOR_ACCENT,
                      phrase_value(json_array_get(columns, column)).text);
    }
    return line.width > 0;
}

static void draw_bar(struct loop_table *table, struct rect bar, const json_t *loop, bool fits) {
    int columns = (int)json_array_size(json_object_get(table->rows, "columns"));
    if (!fits && table->first_column < columns - 1 &&
        widget_button_right(&bar, "later columns", "More columns →", false))
        table->first_column++;
    if (table->first_column && widget_button_right(&bar, "earlier columns", "←", false))
        table->first_column--;
    widget_label_left(&bar, FONT_SMALL, COLOR_MUTED,
                      phrase_format("Line %lld, %s", field_integer(loop, "line"),
                                    phrase_count(field_integer(loop, "turns"), "turn").text)
                          .text);
    int before = table->outwards;
    if (json_is_integer(json_object_get(loop, "parent")) &&
        widget_button_left(&bar, "outer loop", 0, "Outer loop", false))
        table->outwards++;
    if (before && widget_button_left(&bar, "inner loop", 0, "Inner loop", false))
        table->outwards--;
    table->moves -= before != table->outwards;
}

void debugger_draw_loop(struct debugger *debugger, struct rect bar, struct rect area) {
    struct debugging *debugging = &debugger->debugging;
    struct loop_table *table = &debugger->loop;
    bool has_moved = table->moves != debugging->moves;
    if (has_moved)
        take_loop(debugger);
    table->moves = debugging->moves;
    const json_t *loop = loop_at(debugger_steps(debugger), table->loop),
                 *rows = json_object_get(table->rows, "rows"), *row;
    size_t current = find_row(rows, debugging->now), clicked = NO_STEP;
    bool is_running = field_integer(loop, "first_step") <= (json_int_t)debugging->now &&
                      field_integer(loop, "last_step") >= (json_int_t)debugging->now;
    draw_bar(table, bar, loop, draw_line(table, NULL, rect_inset(cut_top(&area, LINE), 4, 0)));
    if (has_moved)
        scroller_reveal(&table->scroller, area, (double)current * LINE,
                        (double)(current + 1) * LINE);
    struct rect line;
    struct touch touch;
    scroller_begin(&table->scroller, "turns", area, (double)json_array_size(rows) * LINE);
    for (size_t i = (size_t)scroller_first_row(&table->scroller, 0, LINE);
         (row = json_array_get(rows, i)) &&
         scroller_row(&table->scroller, (double)i * LINE, LINE, &line, &touch);
         i++) {
        if (is_running && i == current)
            ui_fill(line, COLOR_WITH_ALPHA(COLOR_WARNING, 34), 4);
        draw_line(table, row, line);
        clicked = touch.is_clicked ? (size_t)field_integer(row, "step") : clicked;
    }
    scroller_end();
    if (clicked != NO_STEP)
        debugging_go(debugging, clicked);
}
