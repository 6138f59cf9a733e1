#include "inspector/panels/shader_editor.h"
#include "inspector/panels/source_view.h"
#include <math.h>
#include <string.h>

#define MAX_LISTED_ERRORS 3

bool shader_editor_open(struct editor *editor, const struct shader_name *name, const char *title,
                        const json_t *source) {
    char *out = editor->text;
    if (json_string_length(source) >= sizeof editor->text)
        return false;
    for (const char *at = json_string_value(source); *at; at++) {
        if (*at != '\r' || at[1] != '\n')
            *out++ = *at;
    }
    *out = '\0';
    editor->is_open = editor->wants_focus = true;
    editor->has_changes = false;
    editor->name = *name;
    editor->title = phrase_format("%s", title);
    return true;
}

void shader_editor_apply(struct editor *editor, struct inspector *inspector) {
    /* An edit that was undone can be applied again as it stands. */
    if (editor->is_open)
        shader_edits_set(inspector, &editor->name, json_string(editor->text));
    editor->has_changes = false;
}

static void draw_buttons(struct editor *editor, struct inspector *inspector, struct rect line) {
    if (widget_button_right(&line, "close", editor->has_changes ? "Discard" : "Close", false))
        editor->is_open = false;
    if (widget_button_right(&line, "apply", "Apply (Ctrl+Enter)", editor->has_changes)) {
        shader_editor_apply(editor, inspector);
        editor->wants_focus = true;
    }
    widget_label(line, FONT_SMALL, COLOR_MUTED, editor->title.text);
}

static void list_errors(struct rect *body, const json_t *errors) {
    size_t count =
        json_array_size(errors) < MAX_LISTED_ERRORS ? json_array_size(errors) : MAX_LISTED_ERRORS;
    struct rect area = rect_inset(cut_bottom(body, (float)count * ROW_HEIGHT), PADDING, 0);
    for (size_t i = 0; i < count; i++) {
        const json_t *error = json_array_get(errors, i);
        struct rect line = cut_top(&area, ROW_HEIGHT);
        if (field_integer(error, "line"))
            widget_label_left(&line, FONT_SMALL, COLOR_MUTED,
                              phrase_format("Line %lld", field_integer(error, "line")).text);
        widget_offer_copy(line, field_or_empty(error, "message"));
        widget_label_or_tip(line, FONT_SMALL, COLOR_BAD, field_or_empty(error, "message"));
    }
}

static void draw_gutter(struct editor *editor, struct rect gutter, float top,
                        const json_t *errors) {
    float height = ui_line_height(FONT_CODE);
    int lines = 1;
    for (const char *at = editor->text; (at = strchr(at, '\n')); at++)
        lines++;
    ui_push_clip(gutter);
    for (int line = 1 + (int)fmaxf(0, (gutter.y - top) / height); line <= lines; line++) {
        struct rect row = {gutter.x, top + (float)(line - 1) * height, gutter.width, height};
        const json_t *error = NULL;
        if (row.y > gutter.y + gutter.height)
            break;
        for (size_t i = json_array_size(errors); i--;) {
            if (field_integer(json_array_get(errors, i), "line") == line)
                error = json_array_get(errors, i);
        }
        if (error)
            ui_fill(row, COLOR_BAD, 3);
        if (error && ui_is_hovered(row))
            ui_tooltip(field_or_empty(error, "message"));
        cut_right(&row, GAP);
        widget_label_right(&row, FONT_CODE, error ? COLOR_BACKDROP : COLOR_FAINT,
                           phrase_format("%d", line).text);
    }
    ui_pop_clip();
}

/* From the text's corner. */
static struct point place_of(const char *text, const char *at) {
    const char *line = text;
    int lines = 0;
    for (const char *end; (end = memchr(line, '\n', (size_t)(at - line))); line = end + 1)
        lines++;
    return (struct point){ui_text_width(FONT_CODE, line, (size_t)(at - line)),
                          (float)lines * ui_line_height(FONT_CODE)};
}

static void draw_text(const struct editor *editor, const struct ui_editor_view *view,
                      struct source_search *search, struct rect area) {
    float height = ui_line_height(FONT_CODE);
    if (search->wants_sight && search->found) {
        float y = place_of(editor->text, search->found).y;
        if (view->corner.y + y < area.y || view->corner.y + y + height > area.y + area.height)
            ui_editor_scroll_to(y - area.height / 2);
    }
    search->wants_sight = false;
    ui_fill(area, COLOR_WELL, 4);
    ui_push_clip(area);
    source_view_draw_text(editor->text, view->corner, area, search);
    if (view->caret) {
        struct point caret = place_of(editor->text, view->caret);
        ui_fill((struct rect){view->corner.x + caret.x, view->corner.y + caret.y, 1, height},
                COLOR_TEXT, 0);
    }
    ui_pop_clip();
}

void shader_editor_draw(struct editor *editor, const struct unedited *unedited,
                        struct source_search *search, struct panel *panel) {
    struct inspector *inspector = panel->inspector;

    const json_t *outcome = shader_edits_outcome(inspector, &editor->name),
                 *errors = json_object_get(outcome, "errors");
    draw_buttons(editor, inspector, panel_toolbar(panel));
    shader_outcome_draw(unedited, panel, outcome);
    list_errors(&panel->body, errors);
    source_search_draw(search, &panel->body, editor->text);
    struct ui_editor_view view;
    struct rect area = rect_inset(panel->body, GAP, 2),
                gutter = cut_left(&area, text_width(FONT_CODE, "0000") + 2 * GAP);
    if (editor->wants_focus)
        ui_focus_next();
    editor->wants_focus = false;
    editor->has_changes |=
        ui_text_editor("editor", area, editor->text, sizeof editor->text, &view) == UI_CHANGED;
    draw_text(editor, &view, search, area);
    draw_gutter(editor, gutter, view.corner.y, errors);
    ui_outline(rect_inset(area, -1, -1),
               ui_typing() == UI_TYPING_TEXT ? COLOR_ACCENT : COLOR_BORDER, 4);
}
