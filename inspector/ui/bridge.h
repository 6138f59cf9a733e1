/* Dear ImGui, as C sees it. Lengths are in points, which the bridge scales to pixels, from the
 * window's top left. Colours are 0xRRGGBBAA. An `id` is a literal that names a control within its
 * pane; a `text` is only ever drawn, so it may come from anywhere. */
#ifndef INSPECTOR_BRIDGE_H
#define INSPECTOR_BRIDGE_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct point {
    float x, y;
};

struct rect {
    float x, y, width, height;
};

enum font {
    FONT_TEXT,
    FONT_SMALL,
    FONT_BOLD,
    FONT_CODE,
    FONT_COUNT
};

struct font_file {
    char path[PATH_MAX];
    int index;
    float line_height;
};

enum ui_cursor {
    UI_CURSOR_ARROW,
    UI_CURSOR_CROSS,
    UI_CURSOR_COLUMNS,
    UI_CURSOR_ROWS,
    UI_CURSOR_COUNT
};

/* In pixels. */
struct ui_input {
    int width, height;
    struct point pointer;
    bool has_pointer, is_pressed;
    float wheel_x, wheel_y;
    double seconds;
};

void ui_init(const struct font_file fonts[FONT_COUNT], float scale);
void ui_finish(void);
void ui_begin(const struct ui_input *input);
/* Renders, unless the result would be the same as the last time. Returns whether it did. */
bool ui_end(bool must_render, enum ui_cursor *cursor);

float ui_scale(void);
struct rect ui_window(void);
/* Fades all that is drawn from now on. */
void ui_set_opacity(float opacity);
void ui_set_cursor(enum ui_cursor cursor);

/* A pane clips and scrolls. Returns its content's scrolled corner and the size left by its bars. */
struct rect ui_begin_pane(const char *id, struct rect area);
void ui_end_pane(float content_width, float content_height);
/* Takes effect in the next pass. */
void ui_scroll_to(float y);
void ui_push_clip(struct rect area);
void ui_pop_clip(void);

struct touch {
    bool is_hovered, is_held, is_clicked, is_double_clicked;
    struct point pointer, drag;
    float wheel;
};

/* How the pointer treats an area. `index` tells apart the controls that share an id. */
struct touch ui_touch(const char *id, int index, struct rect area);
void ui_tooltip(const char *text);

void ui_fill(struct rect area, uint32_t color, float rounding);
void ui_outline(struct rect area, uint32_t color, float rounding);
void ui_image(struct rect area, unsigned texture);
/* Both take a text of `length` bytes with no newline. ui_text returns its width. */
float ui_text(struct point corner, enum font font, uint32_t color, const char *text, size_t length);
float ui_text_width(enum font font, const char *text, size_t length);
/* How many of the text's bytes fit in `width`. */
size_t ui_text_fit(enum font font, const char *text, size_t length, float width);
float ui_line_height(enum font font);
/* Wraps at `width`. With a colour of 0 it only measures. Returns the size. */
struct point ui_paragraph(struct point corner, float width, enum font font, uint32_t color,
                          const char *text);

#endif
