#include "inspector/panels/value_table.h"
#include <math.h>
#include <string.h>

#define PAGE_ROWS 256
#define LINE_HEIGHT 18.0f
#define COMPONENT_GAP 9.0f
#define COLUMN_GAP 14.0f
#define SHIFT_BAR_HEIGHT 9.0f
#define SCROLLER_MARGIN 14.0f
#define UNDRAWN_OPACITY 0.55f

struct pass {
    struct value_table *table;
    const json_t *columns;
    const char *const *leading;
    int leading_count, count;
};

static struct request page_request(const struct request *request, long long row) {
    struct request page = *request;
    request_add(&page, "{s:I,s:i}", "first", row - row % PAGE_ROWS, "count", PAGE_ROWS);
    return page;
}

struct request value_table_request(const struct request *request) {
    return page_request(request, 0);
}

const json_t *value_table_selected(const struct value_table *table, struct inspector *inspector,
                                   const struct request *request) {
    struct request page = page_request(request, table->selected);
    const struct reply *reply = table->has_selection ? store_ask(inspector->store, &page) : NULL;
    return json_array_get(json_object_get(reply_result(reply), "rows"),
                          (size_t)(table->selected % PAGE_ROWS));
}

/* NULL for a leading one. */
static const json_t *column_at(const struct pass *pass, int index) {
    return index < pass->leading_count
               ? NULL
               : json_array_get(pass->columns, (size_t)(index - pass->leading_count));
}

static float components_of(const struct pass *pass, int index) {
    return fmaxf(1, (float)field_integer(column_at(pass, index), "components"));
}

static void widen(const struct pass *pass, int index, float width) {
    if (width > pass->table->widths[index]) {
        pass->table->widths[index] = width;
        ui_wake_after(0);
    }
}

static bool is_text_field(const char *field) {
    return field && strcmp(field, "name") == 0;
}

static struct phrase describe_source(const json_t *column) {
    struct phrase text =
        phrase_format("%s %s", field_or_empty(column, "type"), field_or_empty(column, "name"));
    if (field_is(column, "source", "constant"))
        phrase_append(&text, "\nIts array is off, so every vertex gets one value");
    if (json_object_get(column, "format"))
        phrase_append(&text, "\n%lld × %s%s", field_integer(column, "size"),
                      field_or_empty(column, "format"),
                      field_is_true(column, "normalized") ? ", normalized" : "");
    if (field_is(column, "source", "client"))
        phrase_append(&text, "\nIn the program's memory, stride %lld",
                      field_integer(column, "stride"));
    else if (json_object_get(column, "stride"))
        phrase_append(&text, "\nFrom byte %lld, stride %lld", field_integer(column, "offset"),
                      field_integer(column, "stride"));
    if (field_integer(column, "buffer"))
        phrase_append(&text, ", in buffer %lld", field_integer(column, "buffer"));
    if (field_integer(column, "divisor"))
        phrase_append(&text, "\nDivisor %lld", field_integer(column, "divisor"));
    return text;
}

static void draw_heading(const struct pass *pass, int index, struct rect cell) {
    const json_t *column = column_at(pass, index);
    const char *name =
        index < pass->leading_count ? pass->leading[index] : field_or_empty(column, "name");
    struct phrase detail = phrase_format("%s", field_or_empty(column, "type"));
    if (field_is(column, "source", "constant"))
        phrase_append(&detail, ", constant");
    else if (json_object_get(column, "source"))
        phrase_append(&detail, ", stride %lld", field_integer(column, "stride"));
    float width =
        text_width(FONT_SMALL, name) + (*detail.text ? text_width(FONT_SMALL, detail.text) + 8 : 0);
    widen(pass, index, ceilf((width + COMPONENT_GAP) / components_of(pass, index)));
    if (column && ui_is_hovered(cell) && *detail.text)
        ui_tooltip(describe_source(column).text);
    float spare = cell.width - width;
    cut_left(&cell, !column && is_text_field(name)   ? COMPONENT_GAP
                    : components_of(pass, index) > 1 ? (spare + COMPONENT_GAP) / 2
                                                     : spare);
    widget_label_left(&cell, FONT_SMALL, column ? COLOR_ACCENT : COLOR_FAINT, name);
    widget_label(cell, FONT_SMALL, COLOR_FAINT, detail.text);
}

static void draw_right(struct rect cell, uint32_t color, const char *text) {
    widget_label(cut_right(&cell, text_width(FONT_CODE, text)), FONT_CODE, color, text);
}

static void draw_leading(const struct pass *pass, int index, const json_t *row, struct rect cell) {
    const json_t *value = json_object_get(row, pass->leading[index]);
    bool is_past_end = json_is_null(value) && !field_is_true(row, "restart");
    struct phrase text = json_is_null(value) ? phrase_format(is_past_end ? "past end" : "restart")
                                             : phrase_value(value);
    widen(pass, index, text_width(FONT_CODE, text.text) + COMPONENT_GAP);
    if (is_text_field(pass->leading[index]))
        widget_label(cut_right(&cell, cell.width - COMPONENT_GAP), FONT_CODE, COLOR_MUTED,
                     text.text);
    else
        draw_right(cell, is_past_end ? COLOR_BAD : index ? COLOR_MUTED : COLOR_FAINT, text.text);
}

static bool reads_past_end(const json_t *row, const json_t *column) {
    const json_t *marks = json_object_get(row, "past_end");
    for (size_t i = 0; i < json_array_size(marks); i++) {
        if (json_equal(json_array_get(marks, i), json_object_get(column, "name")))
            return true;
    }
    return !marks;
}

static void draw_values(const struct pass *pass, int index, const json_t *row, struct rect cell) {
    const json_t *values =
        json_array_get(json_object_get(row, "values"), (size_t)(index - pass->leading_count));
    if (json_is_null(values) && reads_past_end(row, column_at(pass, index))) {
        widen(pass, index,
              ceilf(text_width(FONT_CODE, "past end") / components_of(pass, index)) + 1);
        draw_right(cell, COLOR_BAD, "past end");
    }
    float width = cell.width / components_of(pass, index);
    bool is_rounded = false, is_hovered = ui_is_hovered(cell);
    for (size_t i = 0; i < json_array_size(values); i++) {
        const json_t *value = json_array_get(values, i);
        struct phrase whole = phrase_value(value),
                      text = json_is_real(value) ? phrase_format("%.5g", json_real_value(value))
                                                 : whole;
        bool is_odd = json_is_string(value) && strlen(text.text) > 2; /* not a hex byte */
        is_rounded |= strcmp(whole.text, text.text) != 0;
        widen(pass, index, text_width(FONT_CODE, text.text) + COMPONENT_GAP);
        draw_right(cut_left(&cell, width), is_odd ? COLOR_BAD : COLOR_TEXT, text.text);
    }
    if (is_hovered && is_rounded)
        ui_tooltip(phrase_value(values).text);
}

/* With no row, the headings. Gives the width of all columns. */
static float draw_line(const struct pass *pass, const json_t *row, struct rect line) {
    float x = line.x - pass->table->shift, start = x;
    for (int i = 0; i < pass->count; i++) {
        struct rect cell = {x, line.y, pass->table->widths[i] * components_of(pass, i),
                            line.height};
        x += cell.width + (i < pass->leading_count - 1 ? GAP / 2 : COLUMN_GAP);
        if (row && !rect_overlaps(cell, line))
            continue;
        if (i >= pass->leading_count - 1)
            ui_fill((struct rect){x - COLUMN_GAP / 3, line.y, 1, line.height}, COLOR_RAISED, 0);
        if (!row)
            draw_heading(pass, i, cell);
        else
            (i < pass->leading_count ? draw_leading : draw_values)(pass, i, row, cell);
    }
    return x - start;
}

static void offer_row(const struct pass *pass, const json_t *row, struct rect line) {
    struct phrase text = {""};
    for (int i = 0; i < pass->count; i++) {
        const json_t *value =
            i < pass->leading_count
                ? json_object_get(row, pass->leading[i])
                : json_array_get(json_object_get(row, "values"), (size_t)(i - pass->leading_count));
        phrase_append(&text, "%s%s", i ? "\t" : "", phrase_value(value).text);
    }
    widget_offer_copy(line, text.text);
}

static void draw_shift_bar(struct value_table *table, struct rect track, float width) {
    struct touch touch = ui_touch("shift", 0, track);
    float scale = track.width / width, along = touch.pointer.x - track.x - table->shift * scale,
          length = track.width * scale;
    if (touch.is_clicked && (along < 0 || along > length))
        table->shift += (along - length / 2) / scale;
    table->shift += touch.drag.x / scale - touch.wheel * 4 * LINE_HEIGHT;
    table->shift = roundf(fmaxf(0, fminf(table->shift, width - track.width)));
    cut_left(&track, table->shift * scale);
    ui_fill(rect_inset(cut_left(&track, length), 0, 2.5f),
            touch.is_hovered || touch.is_held ? COLOR_FAINT : COLOR_BORDER, 2);
}

static void draw_rows(const struct pass *pass, struct inspector *inspector,
                      const struct request *request) {
    struct value_table *table = pass->table;
    const struct reply *page = NULL;
    struct rect line;
    struct touch touch;
    long long first = (long long)(table->scroller.offset / LINE_HEIGHT);
    for (long long i = first;
         i < table->row_count &&
         scroller_row(&table->scroller, (double)i * LINE_HEIGHT, LINE_HEIGHT, &line, &touch);
         i++) {
        if (i == first || i % PAGE_ROWS == 0) {
            struct request wanted = page_request(request, i);
            page = store_ask(inspector->store, &wanted);
        }
        const json_t *row =
            json_array_get(json_object_get(reply_result(page), "rows"), (size_t)(i % PAGE_ROWS));
        if (touch.is_clicked) {
            table->has_selection = !table->has_selection || table->selected != i;
            table->selected = i;
            ui_wake_after(0);
        }
        if (table->has_selection && table->selected == i)
            ui_fill(line, COLOR_SELECTION, 4);
        ui_set_opacity(i < table->first_drawn || i > table->last_drawn ? UNDRAWN_OPACITY : 1);
        if (row)
            draw_line(pass, row, line);
        else
            widget_label(
                rect_inset(line, GAP, 0), FONT_CODE,
                page && page->error ? COLOR_WARNING : COLOR_FAINT,
                phrase_format("%lld  %s", i, page && page->error ? page->error : "…").text);
        ui_set_opacity(1);
        if (row && touch.is_hovered)
            offer_row(pass, row, line);
    }
}

void value_table_finish(struct value_table *table) {
    request_keep(&table->subject, NULL);
    *table = (struct value_table){0};
}

static void follow_subject(struct value_table *table, const struct request *request,
                           const json_t *answer) {
    if (table->row_count != field_integer(answer, "row_count")) {
        value_table_finish(table);
        table->row_count = field_integer(answer, "row_count");
    }
    const json_t *layout = json_object_get(answer, "layout");
    bool is_drawn = json_object_get(layout, "first_row");
    long long first = field_integer(layout, "first_row"),
              last = is_drawn ? field_integer(layout, "last_row") : table->row_count - 1;
    if (is_drawn && (first != table->first_drawn || last != table->last_drawn))
        table->scroller.offset = (double)first * LINE_HEIGHT;
    table->first_drawn = first;
    table->last_drawn = last;
    if (!request_equals(&table->subject, request))
        memset(table->widths, 0, sizeof table->widths);
    request_keep(&table->subject, request);
}

void value_table_draw(struct value_table *table, struct inspector *inspector,
                      const struct request *request, const json_t *answer,
                      const char *const *leading, struct rect area) {
    struct pass pass = {table, json_object_get(answer, "columns"), .leading = leading};
    while (leading[pass.leading_count])
        pass.leading_count++;
    pass.count =
        (int)fmin(TABLE_MAX_COLUMNS, pass.leading_count + (double)json_array_size(pass.columns));
    follow_subject(table, request, answer);
    struct rect heading = cut_top(&area, ROW_HEIGHT);
    cut_left(&heading, 4);
    cut_right(&heading, SCROLLER_MARGIN - 4);
    ui_push_clip(heading);
    float width = draw_line(&pass, NULL, heading);
    ui_pop_clip();
    ui_fill(cut_bottom(&heading, 1), COLOR_RAISED, 0);
    if (width > heading.width)
        draw_shift_bar(
            table,
            rect_centered(cut_bottom(&area, SHIFT_BAR_HEIGHT), heading.width, SHIFT_BAR_HEIGHT),
            width);
    else
        table->shift = 0;
    if (table->reveals_selection)
        scroller_reveal(&table->scroller, area, (double)table->selected * LINE_HEIGHT,
                        (double)(table->selected + 1) * LINE_HEIGHT);
    table->reveals_selection = false;
    if (!table->row_count)
        widget_message(area, COLOR_FAINT, "There are no rows.");
    scroller_begin(&table->scroller, "values", area, (double)table->row_count * LINE_HEIGHT);
    draw_rows(&pass, inspector, request);
    scroller_end();
}

static struct phrase describe_gaps(const json_t *answer) {
    struct phrase text = {""};
    const json_t *run;
    FOR_EACH (run, answer, "unsaved") {
        phrase_append(&text, "%s%lld to %lld",
                      run_index ? ", " : "Not saved, since nothing has read them: bytes ",
                      field_integer(run, "offset"),
                      field_integer(run, "offset") + field_integer(run, "size") - 1);
    }
    return text;
}

static void draw_warning(struct rect *area, const char *text) {
    if (text && *text)
        widget_label_or_tip(rect_inset(cut_bottom(area, ROW_HEIGHT), GAP, 0), FONT_SMALL,
                            COLOR_WARNING, text);
}

const json_t *value_table_draw_bytes(struct value_table *table, struct inspector *inspector,
                                     const struct request *request, struct rect area) {
    static const char *const of_rows[] = {"row", "offset", NULL};
    static const char *const of_record[] = {"offset", "name", NULL};
    struct request first = value_table_request(request);
    const json_t *answer = reply_result(panel_ask(inspector, &first, area));
    draw_warning(&area, json_string_value(json_array_get(json_object_get(answer, "notes"), 0)));
    draw_warning(&area, describe_gaps(answer).text);
    if (answer)
        value_table_draw(table, inspector, request, answer,
                         field_is_true(answer, "is_record") ? of_record : of_rows, area);
    return answer;
}
