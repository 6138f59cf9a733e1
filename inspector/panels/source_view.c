#include "inspector/panels/source_view.h"
#include <ctype.h>
#include <math.h>
#include <string.h>

#define LINE 17.0f
#define TAB_COLUMNS 4
#define CLOSING_WIDTH 22.0f
#define MARK_WIDTH 18.0f
/* A wrapped view that is narrower has its indentation shortened. */
#define ROOMY_WIDTH 520.0f
/* Darker than a selection, so that comments can be read on it. */
#define COLOR_CHOSEN_LINE 0x223554ffu

static bool is_listed(const char *const *list, const char *word, size_t length) {
    while (*list && (strlen(*list) != length || memcmp(*list, word, length) != 0))
        list++;
    return *list;
}

static bool is_type(const char *word, size_t length) {
    static const char *const scalars[] = {"void", "bool", "int", "uint", "float", NULL};
    static const char *const families[] = {"vec", "mat", "sampler", "image"};
    size_t skipped = strchr("biu", word[0]) && strncmp(word, "image", 5) != 0;
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        size_t end = skipped + strlen(families[i]);
        if (end < length && strncmp(word + skipped, families[i], end - skipped) == 0 &&
            (isdigit((unsigned char)word[end]) || strncmp(word + end, "Cube", 4) == 0))
            return true;
    }
    return is_listed(scalars, word, length);
}

static uint32_t word_color(const char *word, size_t length) {
    static const char *const keywords[] = {
        "attribute", "break",    "buffer", "case",      "const",  "continue", "default",
        "discard",   "do",       "else",   "false",     "flat",   "for",      "highp",
        "if",        "in",       "inout",  "layout",    "lowp",   "mediump",  "out",
        "precision", "readonly", "return", "shared",    "struct", "switch",   "true",
        "uniform",   "varying",  "while",  "writeonly", NULL};
    if (isdigit((unsigned char)word[0]))
        return COLOR_WARNING;
    if (word[0] == '#' || is_listed(keywords, word, length))
        return COLOR_KEYWORD;
    return is_type(word, length) ? COLOR_ACCENT : COLOR_TEXT;
}

static bool is_word_part(char letter) {
    return isalnum((unsigned char)letter) || letter == '_' || letter & 0x80;
}

/* The end of the token at `at`. It has no colour yet unless it is a comment. */
static const char *scan_token(const char *at, const char *end, bool *is_in_comment,
                              uint32_t *color) {
    bool has_pair = end - at >= 2;
    *color = COLOR_FAINT;
    if (!*is_in_comment && has_pair && at[0] == '/' && (at[1] == '/' || at[1] == '*')) {
        *is_in_comment = at[1] == '*';
        return *is_in_comment ? at + 2 : end;
    }
    if (*is_in_comment) {
        const char *close = memmem(at, (size_t)(end - at), "*/", 2);
        *is_in_comment = !close;
        return close ? close + 2 : end;
    }
    *color = 0;
    const char *next = at + 1;
    bool is_number = isdigit((unsigned char)*at);
    while ((is_word_part(*at) || *at == '#') && next < end &&
           (is_word_part(*next) || (is_number && *next == '.')))
        next++;
    return next;
}

/* Where a line's text goes. Past `right` it is cut, or else goes on at `wrap_to` a row lower. */
struct pen {
    float x, y, right, wrap_to;
    bool wraps;
    struct source_view *view;
};

static float draw_piece(struct pen pen, const char *line, const char *at, size_t length,
                        uint32_t color) {
    struct rect box = {pen.x, pen.y, 0, ui_line_height(FONT_CODE)};
    source_search_mark(pen.view->search, line, at, length, box);
    box.width = ui_text((struct point){pen.x, pen.y}, FONT_CODE, color, at, length);
    if (color == COLOR_TEXT && is_word_part(*at) && ui_is_hovered(box)) {
        const char *start = at;
        while (start > line && (is_word_part(start[-1]) || start[-1] == '.'))
            start--;
        snprintf(pen.view->hovered_word, sizeof pen.view->hovered_word, "%.*s",
                 (int)(at + length - start), start);
    }
    return box.width;
}

/* Lines out of sight are scanned too, for the comments that they open and the rows that they take.
 * Returns how many that is. */
static int draw_line(const char *at, const char *end, struct pen pen, bool is_visible,
                     bool *is_in_comment) {
    const char *line = at;
    int rows = 1;
    while (at < end) {
        uint32_t color;
        const char *next = scan_token(at, end, is_in_comment, &color);
        color = color || !is_visible ? color : word_color(at, (size_t)(next - at));
        for (size_t length; at < next; at += length) {
            /* A comment is one token, and is wrapped by its words. */
            const char *blank = pen.wraps ? memchr(at, ' ', (size_t)(next - at)) : NULL;
            length = (size_t)((!blank ? next : blank == at ? at + 1 : blank) - at);
            float width = pen.wraps ? ui_text_width(FONT_CODE, at, length) : 0;
            /* Room is kept for what closes a term, which should not start a row. */
            float right = pen.right - (strchr(",;)]", *at) ? 0 : CLOSING_WIDTH);
            if (pen.wraps && *at != ' ' && pen.x > pen.wrap_to && pen.x + width > right) {
                pen.x = pen.wrap_to;
                pen.y += LINE;
                rows++;
            }
            if (is_visible && pen.x < pen.right)
                width = draw_piece(pen, line, at, length, color);
            pen.x += width;
        }
    }
    return rows;
}

/* Where room is short, each four columns of indentation become one. */
static const char *shorten_indentation(const char *at, const char *end, struct pen *pen,
                                       float letter) {
    float start = pen->x, blank = pen->right - start < ROOMY_WIDTH ? letter / TAB_COLUMNS : letter;
    for (; at < end && (*at == ' ' || *at == '\t'); at++)
        pen->x += *at == ' ' ? blank : blank * TAB_COLUMNS;
    pen->x = fminf(roundf(pen->x), (start + pen->right) / 2);
    pen->wrap_to = pen->x + 2 * letter;
    return at;
}

static size_t count_columns(const char *at, const char *end) {
    size_t columns = 0;
    for (; at < end; at++)
        columns += *at == '\t' ? TAB_COLUMNS : 1;
    return columns;
}

/* Moves `row` past them. Gives the widest one's width. */
static float draw_errors(const json_t *errors, int line, struct rect *row, float indent) {
    const json_t *error;
    float widest = 0;
    size_t index;
    json_array_foreach(errors, index, error) {
        const char *message = field_or_empty(error, "message");
        if (field_integer(error, "line") != line)
            continue;
        struct rect text = {row->x + indent, row->y, text_width(FONT_SMALL, message), LINE};
        ui_fill(*row, COLOR_WITH_ALPHA(COLOR_BAD, 36), 0);
        widget_label(text, FONT_SMALL, COLOR_BAD, message);
        widget_offer_copy(*row, message);
        widest = fmaxf(widest, indent + text.width + PADDING);
        row->y += LINE;
    }
    return widest;
}

static void draw_row(struct source_view *view, int line, struct rect row, float gutter) {
    struct touch touch = ui_touch("line", line, row);
    bool is_chosen = line == view->chosen_line;
    if (is_chosen || touch.is_hovered)
        ui_fill(row, is_chosen ? COLOR_CHOSEN_LINE : COLOR_HOVER, 0);
    if (touch.is_clicked)
        view->clicked_line = line;
    view->is_double_clicked |= touch.is_double_clicked;
    view->is_mark_clicked |= touch.is_clicked && view->decorate && touch.pointer.x < row.x + gutter;
    struct source_line parts = {
        row,
        {row.x + 2, row.y, MARK_WIDTH - 2, LINE},
        {row.x + row.width - view->margin_width, row.y, view->margin_width, LINE}};
    parts.margin = rect_inset(parts.margin, GAP, 0);
    if (view->decorate)
        view->decorate(view->data, line, &parts);
    row.width = gutter;
    row.height = LINE;
    widget_label_right(&row, FONT_CODE, is_chosen ? COLOR_ACCENT : COLOR_FAINT,
                       phrase_format("%d", line).text);
}

void source_view_draw(struct source_view *view, struct rect area) {
    const char *at = json_string_value(view->source), *end = at + json_string_length(view->source);
    if (!at)
        return;
    source_search_draw(view->search, &area, at);
    const char *found = view->search->wants_sight ? view->search->found : NULL;
    view->search->wants_sight = false;
    struct rect content = ui_begin_pane("source", area);
    struct rect row = {content.x, content.y, content.width + area.x - content.x, LINE};
    float letter = ui_text_width(FONT_CODE, "0", 1),
          gutter = (view->wraps ? 4 : 5) * letter + (view->decorate ? MARK_WIDTH : 0),
          indent = gutter + (view->wraps ? 1 : 2) * letter;
    if (view->decorate)
        ui_fill((struct rect){row.x + row.width - view->margin_width, area.y, view->margin_width,
                              area.height},
                COLOR_WELL, 0);
    float widest = draw_errors(view->errors, 0, &row, indent);
    bool is_in_comment = false;
    /* An error can lie on the empty line at the end. */
    for (int line = 1; at < end || (at == end && json_array_size(view->errors)); line++) {
        const char *line_end = memchr(at, '\n', (size_t)(end - at));
        line_end = line_end ? line_end : end;
        struct pen pen = {row.x + indent, row.y + (LINE - ui_line_height(FONT_CODE)) / 2,
                          area.x + (view->wraps ? content.width - view->margin_width : area.width),
                          .wraps = view->wraps, .view = view};
        const char *text = view->wraps ? shorten_indentation(at, line_end, &pen, letter) : at;
        bool was_in_comment = is_in_comment;
        struct rect rows = row;
        rows.height *= (float)draw_line(text, line_end, pen, false, &is_in_comment);
        if (rows.y + rows.height > area.y && rows.y < area.y + area.height) {
            draw_row(view, line, rows, gutter);
            draw_line(text, line_end, pen, true, &was_in_comment);
        }
        bool has_match = found && found >= at && found <= line_end;
        if (has_match && !view->wraps)
            ui_scroll_sideways_to(indent + (float)count_columns(at, found) * letter -
                                  area.width * 0.7f);
        if ((line == view->sought_line || has_match) &&
            (row.y < area.y ||
             row.y + rows.height + fmaxf(LINE, area.height / 5) > area.y + area.height))
            ui_scroll_to(row.y - content.y - area.height / 2);
        row.y += rows.height;
        if (!view->wraps)
            widest = fmaxf(widest, indent + (float)(count_columns(at, line_end) + 1) * letter);
        widest = fmaxf(widest, draw_errors(view->errors, line, &row, indent));
        at = line_end + 1;
    }
    ui_end_pane(widest, row.y - content.y);
}

void source_view_draw_text(const char *text, struct point corner, struct rect area,
                           struct source_search *search) {
    struct source_view view = {.search = search};
    struct pen pen = {corner.x, corner.y, area.x + area.width, .view = &view};
    float height = ui_line_height(FONT_CODE);
    bool is_in_comment = false;
    for (const char *end; *text && pen.y < area.y + area.height; text = end + (*end != '\0')) {
        end = text + strcspn(text, "\n");
        draw_line(text, end, pen, pen.y + height > area.y, &is_in_comment);
        pen.y += height;
    }
}

const json_t *shader_choose(const json_t *programs, const char *stage, const json_t **program) {
    const json_t *chosen = NULL, *each;
    size_t index;
    json_array_foreach(programs, index, each) {
        const json_t *shaders = json_object_get(each, "shaders");
        for (size_t i = 0; i < json_array_size(shaders) && !field_is(chosen, "stage", stage); i++) {
            chosen = json_array_get(shaders, i);
            *program = each;
        }
    }
    return chosen;
}

const json_t *shader_running_source(const json_t *shader) {
    const json_t *edit = json_object_get(shader, "edit");
    return json_object_get(field_is_true(edit, "applied") ? edit : shader, "source");
}
