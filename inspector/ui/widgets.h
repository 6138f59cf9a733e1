/* Layout by cutting strips off rectangles, and the controls that panels share. */
#pragma once
#include "inspector/ui/bridge.h"
#include "inspector/ui/theme.h"

/* Each returns the strip, and leaves the rest in `area`. */
struct rect cut_left(struct rect *area, float width);
struct rect cut_right(struct rect *area, float width);
struct rect cut_top(struct rect *area, float height);
struct rect cut_bottom(struct rect *area, float height);
struct rect rect_inset(struct rect area, float x, float y);
struct rect rect_centered(struct rect area, float width, float height);
bool rect_overlaps(struct rect a, struct rect b);

float text_width(enum font font, const char *text);
/* The text's first line, centred vertically, with an ellipsis if it is cut. False if it was. */
bool widget_label(struct rect area, enum font font, uint32_t color, const char *text);
/* The same, but where it is cut, the pointer brings all of it. */
void widget_label_or_tip(struct rect area, enum font font, uint32_t color, const char *text);
/* These cut the label, and a gap, off one end of `line`. */
void widget_label_left(struct rect *line, enum font font, uint32_t color, const char *text);
void widget_label_right(struct rect *line, enum font font, uint32_t color, const char *text);
/* Wrapped, in the middle of an otherwise empty area. */
void widget_message(struct rect area, uint32_t color, const char *text);
void widget_dot(struct rect area, uint32_t color);

/* Fills that share of a track, from the left. */
void widget_meter(struct rect track, float share, uint32_t track_color, uint32_t color);

float button_width(const char *text);
bool widget_button(const char *id, int index, struct rect area, const char *text, bool is_on);
/* These cut the button off one end of `line`. */
bool widget_button_left(struct rect *line, const char *id, int index, const char *text, bool is_on);
bool widget_button_right(struct rect *line, const char *id, const char *text, bool is_on);
/* Cuts minus and plus buttons off the left. Returns whether `value` changed. */
bool widget_stepper(struct rect *line, const char *id, const char *name, int *value, int first,
                    int last);

/* A button that shows `items[*chosen]` and drops the list. Returns whether one was clicked. */
bool widget_choice(struct rect area, const char *id, const char *const *items, int count,
                   int *chosen, bool is_on);
/* The same, but the button shows `title`. */
bool widget_titled_choice(struct rect area, const char *id, const char *title,
                          const char *const *items, int count, int *chosen, bool is_on);
float choice_width(const char *text);
/* Cuts text that can be clicked off the right. Returns whether it was. */
bool widget_link_right(struct rect *line, const char *id, int index, const char *text);

/* While the pointer is over `area`, Ctrl+C copies `text`. */
void widget_offer_copy(struct rect area, const char *text);
/* Call this before each pass. */
void widget_withdraw_offer(void);
/* What the latest pass had under the pointer, or NULL. */
const char *widget_offered_text(void);

/* A scrolling column of headings and rows, of which only the visible ones are drawn. */
struct sheet {
    struct rect area, content;
    float y;
    float name_share; /* of the width; a longer name pushes its value to the right */
};

struct sheet sheet_begin(const char *id, struct rect area, float name_share);
void sheet_end(const struct sheet *sheet);
/* Takes the next strip. False if it is out of sight. */
bool sheet_take(struct sheet *sheet, float height, struct rect *strip);
void sheet_heading(struct sheet *sheet, const char *title, const char *detail);
void sheet_row(struct sheet *sheet, const char *name, const char *value, uint32_t value_color);
void sheet_paragraph(struct sheet *sheet, enum font font, uint32_t color, const char *text);
