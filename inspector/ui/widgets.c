#include "inspector/ui/widgets.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BUTTON_HEIGHT 22.0f
#define BUTTON_GAP 2.0f
#define LABEL_GAP 8.0f
#define ARROW_WIDTH 12.0f
#define HEADING_HEIGHT 26.0f

static float within(float wanted, float available) {
    return fmaxf(0, fminf(wanted, available));
}

struct rect cut_left(struct rect *area, float width) {
    struct rect strip = {area->x, area->y, within(width, area->width), area->height};
    area->x += strip.width;
    area->width -= strip.width;
    return strip;
}

struct rect cut_right(struct rect *area, float width) {
    width = within(width, area->width);
    area->width -= width;
    return (struct rect){area->x + area->width, area->y, width, area->height};
}

struct rect cut_top(struct rect *area, float height) {
    struct rect strip = {area->x, area->y, area->width, within(height, area->height)};
    area->y += strip.height;
    area->height -= strip.height;
    return strip;
}

struct rect cut_bottom(struct rect *area, float height) {
    height = within(height, area->height);
    area->height -= height;
    return (struct rect){area->x, area->y + area->height, area->width, height};
}

struct rect rect_inset(struct rect area, float x, float y) {
    return rect_centered(area, fmaxf(0, area.width - 2 * x), fmaxf(0, area.height - 2 * y));
}

struct rect rect_centered(struct rect area, float width, float height) {
    return (struct rect){area.x + (area.width - width) / 2, area.y + (area.height - height) / 2,
                         width, height};
}

bool rect_overlaps(struct rect a, struct rect b) {
    return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height &&
           b.y < a.y + a.height;
}

float text_width(enum font font, const char *text) {
    return ceilf(ui_text_width(font, text, strcspn(text, "\n")));
}

bool widget_label(struct rect area, enum font font, uint32_t color, const char *text) {
    /* Rounding a half upward on the screen keeps fonts of different sizes on one baseline. */
    struct point corner = {area.x, area.y + (area.height - ui_line_height(font)) / 2 - 0.1f};
    size_t length = strcspn(text, "\n");
    if (ui_text_fit(font, text, length, area.width + 0.5f) == length) {
        ui_text(corner, font, color, text, length);
        return true;
    }
    float room = area.width - text_width(font, "…");
    if (room > 0) {
        corner.x += ui_text(corner, font, color, text, ui_text_fit(font, text, length, room));
        ui_text(corner, font, color, "…", strlen("…"));
    }
    return false;
}

void widget_label_or_tip(struct rect area, enum font font, uint32_t color, const char *text) {
    if (!widget_label(area, font, color, text) && ui_is_hovered(area))
        ui_tooltip(text);
}

void widget_label_left(struct rect *line, enum font font, uint32_t color, const char *text) {
    widget_label(cut_left(line, text_width(font, text)), font, color, text);
    cut_left(line, LABEL_GAP);
}

void widget_label_right(struct rect *line, enum font font, uint32_t color, const char *text) {
    widget_label(cut_right(line, text_width(font, text)), font, color, text);
    cut_right(line, LABEL_GAP);
}

void widget_message(struct rect area, uint32_t color, const char *text) {
    float width = fminf(area.width - 4 * PADDING, 460);
    struct point size = ui_paragraph((struct point){0}, width, FONT_TEXT, 0, text);
    struct rect box = rect_centered(area, size.x, size.y);
    ui_push_clip(area);
    ui_paragraph((struct point){box.x, box.y}, width, FONT_TEXT, color, text);
    ui_pop_clip();
}

void widget_dot(struct rect area, uint32_t color) {
    ui_fill(rect_centered(area, 8, 8), color, 4);
}

void widget_meter(struct rect track, float share, uint32_t track_color, uint32_t color) {
    ui_fill(track, track_color, 2);
    ui_fill(cut_left(&track, fmaxf(1, track.width * share)), color, 2);
}

float button_width(const char *text) {
    return text_width(FONT_SMALL, text) + 16;
}

bool widget_button(const char *id, int index, struct rect area, const char *text, bool is_on) {
    area = rect_centered(area, area.width, BUTTON_HEIGHT);
    struct touch touch = ui_touch(id, index, area);
    ui_fill(area, is_on ? COLOR_SELECTION : touch.is_hovered ? COLOR_BORDER : COLOR_RAISED, 4);
    widget_label(rect_centered(area, fminf(area.width, text_width(FONT_SMALL, text)), area.height),
                 FONT_SMALL, is_on || touch.is_hovered ? COLOR_TEXT : COLOR_MUTED, text);
    return touch.is_clicked;
}

bool widget_button_left(struct rect *line, const char *id, int index, const char *text,
                        bool is_on) {
    struct rect area = cut_left(line, button_width(text));
    cut_left(line, BUTTON_GAP);
    return widget_button(id, index, area, text, is_on);
}

bool widget_button_right(struct rect *line, const char *id, const char *text, bool is_on) {
    struct rect area = cut_right(line, button_width(text));
    cut_right(line, BUTTON_GAP);
    return widget_button(id, 0, area, text, is_on);
}

bool widget_stepper(struct rect *line, const char *id, const char *name, int *value, int first,
                    int last) {
    char text[32];
    int before = *value;
    if (first >= last)
        return false;
    snprintf(text, sizeof text, "%s %d", name, *value);
    cut_left(line, LABEL_GAP);
    widget_label_left(line, FONT_SMALL, COLOR_MUTED, text);
    if (widget_button_left(line, id, 0, "−", false) && *value > first)
        --*value;
    if (widget_button_left(line, id, 1, "+", false) && *value < last)
        ++*value;
    return *value != before;
}

float choice_width(const char *text) {
    return button_width(text) + ARROW_WIDTH;
}

bool widget_choice(struct rect area, const char *id, const char *const *items, int count,
                   int *chosen, bool is_on) {
    return widget_titled_choice(area, id, items[*chosen], items, count, chosen, is_on);
}

bool widget_titled_choice(struct rect area, const char *id, const char *title,
                          const char *const *items, int count, int *chosen, bool is_on) {
    area = rect_centered(area, area.width, BUTTON_HEIGHT);
    bool opens = widget_button(id, 0, area, "", is_on);
    struct rect line = rect_inset(area, 8, 0), arrow = rect_centered(cut_right(&line, 7), 7, 3.5f);
    struct point tip = {arrow.x + arrow.width / 2, arrow.y + arrow.height};
    uint32_t color = is_on ? COLOR_TEXT : COLOR_MUTED;
    widget_label(line, FONT_SMALL, color, title);
    ui_line((struct point){arrow.x, arrow.y}, tip, color, 1.2f);
    ui_line((struct point){arrow.x + arrow.width, arrow.y}, tip, color, 1.2f);
    int clicked = ui_menu(id, area, opens, items, count, *chosen);
    *chosen = clicked < 0 ? *chosen : clicked;
    return clicked >= 0;
}

bool widget_link_right(struct rect *line, const char *id, int index, const char *text) {
    struct rect area = cut_right(line, text_width(FONT_SMALL, text));
    struct touch touch = ui_touch(id, index, area);
    widget_label(area, FONT_SMALL, COLOR_ACCENT, text);
    if (touch.is_hovered)
        ui_fill((struct rect){area.x, area.y + area.height / 2 + 7, area.width, 1}, COLOR_ACCENT,
                0);
    cut_right(line, LABEL_GAP);
    return touch.is_clicked;
}

static char *offered_text;

void widget_withdraw_offer(void) {
    free(offered_text);
    offered_text = NULL;
}

void widget_offer_copy(struct rect area, const char *text) {
    if (!ui_is_hovered(area))
        return;
    free(offered_text);
    offered_text = strdup(text);
}

const char *widget_offered_text(void) {
    return offered_text;
}

struct sheet sheet_begin(const char *id, struct rect area, float name_share) {
    struct rect content = rect_inset(ui_begin_pane(id, area), PADDING, 0);
    return (struct sheet){area, content, content.y, name_share};
}

void sheet_end(const struct sheet *sheet) {
    ui_end_pane(0, sheet->y - sheet->content.y + GAP);
}

bool sheet_take(struct sheet *sheet, float height, struct rect *strip) {
    *strip = (struct rect){sheet->content.x, sheet->y, sheet->content.width, height};
    sheet->y += height;
    return rect_overlaps(*strip, sheet->area);
}

void sheet_heading(struct sheet *sheet, const char *title, const char *detail) {
    struct rect line;
    if (!sheet_take(sheet, sheet->y == sheet->content.y ? ROW_HEIGHT : HEADING_HEIGHT, &line))
        return;
    line = cut_bottom(&line, ROW_HEIGHT);
    widget_label_left(&line, FONT_SMALL, COLOR_ACCENT, title);
    if (*detail)
        widget_label_left(&line, FONT_SMALL, COLOR_FAINT, detail);
    ui_fill(rect_centered(line, line.width, 1), COLOR_RAISED, 0);
}

/* Breaks only at spaces where it can: ImGui's wrapping would split a number at its point. */
static size_t first_line_length(const char *text, float width) {
    size_t whole = strcspn(text, "\n"), fitting = ui_text_fit(FONT_CODE, text, whole, width);
    if (fitting == whole || !fitting)
        return whole;
    const char *space = memrchr(text, ' ', fitting + 1);
    return space ? (size_t)(space - text) : fitting;
}

void sheet_row(struct sheet *sheet, const char *name, const char *value, uint32_t value_color) {
    struct rect line;
    float width = sheet->content.width, name_width = text_width(FONT_CODE, name) + LABEL_GAP,
          value_width = text_width(FONT_CODE, value);
    if (!sheet_take(sheet, ROW_HEIGHT - 1, &line) && name_width + value_width <= width)
        return;
    char whole[1024];
    snprintf(whole, sizeof whole, "%s = %s", name, value);
    widget_offer_copy(line, whole);
    if (name_width + value_width <= width) {
        float column = fminf(width * sheet->name_share, width - value_width);
        widget_label(cut_left(&line, fmaxf(name_width, column)), FONT_CODE, COLOR_MUTED, name);
        widget_label(line, FONT_CODE, value_color, value);
        return;
    }
    /* A value is never cut short: it moves below its name. */
    widget_label(line, FONT_CODE, COLOR_MUTED, name);
    while (*value) {
        bool is_visible = sheet_take(sheet, ROW_HEIGHT - 3, &line);
        cut_left(&line, 2 * LABEL_GAP);
        size_t length = first_line_length(value, line.width);
        if (is_visible)
            ui_text((struct point){line.x, line.y}, FONT_CODE, value_color, value, length);
        value += length + (value[length] != 0 && strchr(" \n", value[length]));
    }
}

void sheet_paragraph(struct sheet *sheet, enum font font, uint32_t color, const char *text) {
    struct point corner = {sheet->content.x, sheet->y + 2};
    struct point size = ui_paragraph(corner, sheet->content.width, font, color, text);
    widget_offer_copy((struct rect){corner.x, corner.y, size.x, size.y}, text);
    sheet->y += size.y + 5;
}
