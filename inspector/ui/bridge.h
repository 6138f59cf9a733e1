/* Dear ImGui, as C sees it. Lengths are in points, which the bridge scales to pixels, from the
 * window's top left. Colours are 0xRRGGBBAA. An `id` is a literal that names a control within its
 * pane; a `text` is only ever drawn, so it may come from anywhere. */
#pragma once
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

enum ui_cursor {
    UI_CURSOR_ARROW,
    UI_CURSOR_CROSS,
    UI_CURSOR_COLUMNS,
    UI_CURSOR_ROWS,
    UI_CURSOR_COUNT
};

/* The keys that edit text. */
enum ui_key {
    UI_KEY_NONE,
    UI_KEY_TAB,
    UI_KEY_LEFT,
    UI_KEY_RIGHT,
    UI_KEY_UP,
    UI_KEY_DOWN,
    UI_KEY_PAGE_UP,
    UI_KEY_PAGE_DOWN,
    UI_KEY_HOME,
    UI_KEY_END,
    UI_KEY_DELETE,
    UI_KEY_BACKSPACE,
    UI_KEY_ENTER,
    UI_KEY_A,
    UI_KEY_C,
    UI_KEY_V,
    UI_KEY_X,
    UI_KEY_Y,
    UI_KEY_Z,
    UI_KEY_ESCAPE,
    UI_KEY_COUNT
};

/* In pixels. */
struct ui_input {
    int width, height;
    struct point pointer;
    bool has_pointer, is_pressed;
    float wheel_x, wheel_y;
    double seconds;
    enum ui_key key; /* pressed for this pass alone */
    bool has_control, has_shift;
    char typed[32];
};

void ui_init(float scale);
void ui_finish(void);
void ui_begin(const struct ui_input *input);
/* Renders, unless the result would be the same as the last time. Returns whether it did. */
bool ui_end(bool must_render, enum ui_cursor *cursor);

float ui_scale(void);
struct rect ui_window(void);
/* Fades all that is drawn from now on. */
void ui_set_opacity(float opacity);
void ui_set_cursor(enum ui_cursor cursor);
/* The window sleeps until something happens. This has it drawn again, at the latest, that soon. */
void ui_wake_after(double seconds);
/* The wait that the latest pass asked for, or infinity. */
double ui_longest_sleep(void);
/* What lies between these covers the whole window, and keeps the pointer from what is below. */
void ui_begin_layer(const char *id);
void ui_end_layer(void);

/* Between these, ids do not clash with those of other scopes. */
void ui_begin_scope(const char *id);
void ui_end_scope(void);

/* A pane clips and scrolls. Returns its content's scrolled corner and the size left by its bars. */
struct rect ui_begin_pane(const char *id, struct rect area);
void ui_end_pane(float content_width, float content_height);
/* These take effect in the next pass. */
void ui_scroll_to(float y);
void ui_scroll_sideways_to(float x);
void ui_push_clip(struct rect area);
void ui_pop_clip(void);

struct touch {
    bool is_hovered, is_held, is_clicked, is_double_clicked;
    bool is_tapped; /* let go without having been dragged */
    struct point pointer, drag;
    float wheel;
};

/* How the pointer treats an area. `index` tells apart the controls that share an id. */
struct touch ui_touch(const char *id, int index, struct rect area);
void ui_tooltip(const char *text);
/* Unlike ui_touch, it leaves clicks to the controls there. */
bool ui_is_hovered(struct rect area);
/* The same, but also where a pane lies in between. */
bool ui_is_over(struct rect area);
/* A list that drops below `anchor` once `opens`. Returns the item that was clicked, or -1. */
int ui_menu(const char *id, struct rect anchor, bool opens, const char *const *items, int count,
            int current);

enum ui_edit {
    UI_UNCHANGED,
    UI_CHANGED,
    UI_ENTERED
};
enum ui_typing {
    UI_TYPING_NOTHING,
    UI_TYPING_LINE,
    UI_TYPING_TEXT
};

struct ui_editor_view {
    struct point corner; /* of the first line, as scrolled */
    const char *caret;   /* within the text; NULL without the keyboard */
};

/* Both edit the NUL-terminated `text`, which has room for `size` bytes. */
enum ui_edit ui_text_field(const char *id, struct rect area, char *text, size_t size,
                           const char *hint);
/* With a `view`, it shows only its selection, and the caller draws the text and the caret. */
enum ui_edit ui_text_editor(const char *id, struct rect area, char *text, size_t size,
                            struct ui_editor_view *view);
/* Just after ui_text_editor. */
void ui_editor_scroll_to(float y);
/* Gives the keyboard to the field or editor that is drawn next. */
void ui_focus_next(void);
enum ui_typing ui_typing(void);
void ui_copy(const char *text);

void ui_fill(struct rect area, uint32_t color, float rounding);
void ui_outline(struct rect area, uint32_t color, float rounding);
void ui_image(struct rect area, unsigned texture, bool is_flipped);
void ui_line(struct point from, struct point to, uint32_t color, float thickness);
/* Both take a text of `length` bytes with no newline. ui_text returns its width. */
float ui_text(struct point corner, enum font font, uint32_t color, const char *text, size_t length);
float ui_text_width(enum font font, const char *text, size_t length);
/* How many of the text's bytes fit in `width`. */
size_t ui_text_fit(enum font font, const char *text, size_t length, float width);
float ui_line_height(enum font font);
/* Wraps at `width`. With a colour of 0 it only measures. Returns the size. */
struct point ui_paragraph(struct point corner, float width, enum font font, uint32_t color,
                          const char *text);
