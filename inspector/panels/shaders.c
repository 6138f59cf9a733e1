/* The source of the draw's shaders, with line numbers and colours. */
#include "inspector/panels/panels.h"
#include <ctype.h>
#include <math.h>
#include <string.h>

#define LINE 17.0f
#define TAB_COLUMNS 4

static char preferred_stage[16] = "fragment";
static bool shows_fixed;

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

/* Lines out of sight are scanned too, for the comments that they open. */
static void draw_line(const char *at, const char *end, struct point corner, float right_edge,
                      bool *is_in_comment) {
    while (at < end) {
        uint32_t color;
        const char *next = scan_token(at, end, is_in_comment, &color);
        size_t length = (size_t)(next - at);
        if (corner.x < right_edge)
            corner.x +=
                ui_text(corner, FONT_CODE, color ? color : word_color(at, length), at, length);
        at = next;
    }
}

static size_t count_columns(const char *at, const char *end) {
    size_t columns = 0;
    for (; at < end; at++)
        columns += *at == '\t' ? TAB_COLUMNS : 1;
    return columns;
}

static void draw_source(const json_t *source, struct rect area) {
    const char *at = json_string_value(source), *end = at + json_string_length(source);
    struct rect content = ui_begin_pane("source", area);
    float letter = ui_text_width(FONT_CODE, "0", 1), gutter = 5 * letter;
    bool is_in_comment = false;
    size_t widest = 0;
    int count = 0;
    while (at < end) {
        const char *line_end = memchr(at, '\n', (size_t)(end - at));
        struct rect number = {content.x, content.y + (float)count++ * LINE, gutter, LINE};
        bool is_visible = number.y + LINE > area.y && number.y < area.y + area.height;
        line_end = line_end ? line_end : end;
        struct point corner = {number.x + gutter + 2 * letter,
                               number.y + (LINE - ui_line_height(FONT_CODE)) / 2};
        if (is_visible)
            widget_label_right(&number, FONT_CODE, COLOR_FAINT, phrase_format("%d", count).text);
        draw_line(at, line_end, corner, is_visible ? area.x + area.width : -INFINITY,
                  &is_in_comment);
        size_t columns = count_columns(at, line_end);
        widest = columns > widest ? columns : widest;
        at = line_end + 1;
    }
    ui_end_pane(gutter + (float)(widest + 3) * letter, (float)count * LINE);
}

/* The preferred stage, or failing that the last one. */
static const json_t *choose_shader(const json_t *programs, const json_t **owner) {
    const json_t *chosen = NULL, *program;
    size_t index;
    json_array_foreach(programs, index, program) {
        const json_t *shaders = json_object_get(program, "shaders");
        for (size_t i = 0;
             i < json_array_size(shaders) && !field_is(chosen, "stage", preferred_stage); i++) {
            chosen = json_array_get(shaders, i);
            *owner = program;
        }
    }
    return chosen;
}

static void draw_tabs(struct rect *line, const json_t *programs, const json_t *chosen) {
    const json_t *program;
    size_t index;
    int count = 0;
    json_array_foreach(programs, index, program) {
        const json_t *shaders = json_object_get(program, "shaders");
        for (size_t i = 0; i < json_array_size(shaders); i++) {
            const json_t *shader = json_array_get(shaders, i);
            const char *stage = field_text(shader, "stage");
            if (widget_button_left(line, "stage", count++, stage, shader == chosen))
                snprintf(preferred_stage, sizeof preferred_stage, "%s", stage);
        }
    }
}

/* A strip that says that the shader was fixed, and picks which text to show. */
static const json_t *choose_source(struct rect *body, const json_t *shader) {
    const json_t *fixed = json_object_get(shader, "fixed_source");
    if (json_is_string(fixed)) {
        struct rect line = rect_inset(cut_top(body, BAR_HEIGHT), PADDING, 0);
        if (widget_button_left(&line, "source", 0, "Original", !shows_fixed))
            shows_fixed = false;
        if (widget_button_left(&line, "source", 1, "As replayed", shows_fixed))
            shows_fixed = true;
        cut_left(&line, GAP);
        widget_label(line, FONT_SMALL, COLOR_WARNING,
                     "Fixed for this driver. The notices say what changed.");
    }
    return json_is_string(fixed) && shows_fixed ? fixed : json_object_get(shader, "source");
}

static void draw(struct inspector *inspector, struct panel *panel) {
    const json_t *programs = json_object_get(panel_program_state(inspector, panel), "programs"),
                 *program = NULL, *shader = choose_shader(programs, &program),
                 *source = choose_source(&panel->body, shader);
    if (json_is_string(source)) {
        draw_tabs(&panel->bar, programs, shader);
        widget_label_right(&panel->bar, FONT_SMALL, COLOR_FAINT,
                           phrase_object("program", program).text);
        draw_source(source, panel->body);
    } else if (programs) {
        widget_message(panel->body, COLOR_WARNING, "The capture has no source for this program.");
    }
}

const struct panel_type shaders_panel = {"Shaders", DOCK_BOTTOM, 's', .draw = draw};
