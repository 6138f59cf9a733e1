/* Where each panel goes. */
#include "inspector/model/preferences.h"
#include "inspector/shell/shell.h"
#include <math.h>

#define MIN_PANEL 72.0f
#define TAB_GAP 14.0f

enum side {
    LEFT,
    RIGHT,
    TOP,
    BOTTOM
};

/* Each is cut off what is left of the window, or of the right column. */
static const struct split {
    const char *name;
    enum side side;
    float share;
} left_split = {"left_share", LEFT, 0.24f}, right_split = {"right_share", RIGHT, 0.34f},
  bottom_split = {"bottom_share", BOTTOM, 0.34f}, textures_split = {"right_top_share", TOP, 0.23f},
  uniforms_split = {"right_middle_share", TOP, 0.42f};

void docks_toggle_large(struct desk *desk) {
    desk->has_large = !desk->has_large;
    desk->large = desk->hovered;
}

void docks_forget_sizes(void) {
    const struct split *all[] = {&left_split, &right_split, &bottom_split, &textures_split,
                                 &uniforms_split};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        preferences_set_number(all[i]->name, all[i]->share);
}

/* Cuts a dock off one side, with a gap after it that can be dragged. */
static struct rect cut_dock(struct rect *area, const struct split *split) {
    static struct rect (*const cuts[])(struct rect *, float) = {cut_left, cut_right, cut_top,
                                                                cut_bottom};
    enum side side = split->side;
    bool is_column = side == LEFT || side == RIGHT;
    float start = is_column ? area->x : area->y, length = is_column ? area->width : area->height,
          share = preferences_number(split->name, split->share, 0, 1);
    struct rect dock =
        cuts[side](area, roundf(fmaxf(MIN_PANEL, fminf(share * length, length - MIN_PANEL))));
    struct rect gap = cuts[side](area, GAP);
    struct touch touch = ui_touch(split->name, 0, gap);
    if (touch.is_hovered || touch.is_held) {
        ui_set_cursor(is_column ? UI_CURSOR_COLUMNS : UI_CURSOR_ROWS);
        ui_fill(rect_inset(gap, 2, 2), COLOR_ACCENT, 1);
    }
    if ((touch.drag.x || touch.drag.y) && length > 0) {
        float along = ((is_column ? touch.pointer.x : touch.pointer.y) - start) / length;
        share = (side == LEFT || side == TOP ? along : 1 - along) - GAP / 2 / length;
        preferences_set_number(split->name, fmaxf(0.05f, fminf(share, 0.95f)));
    }
    return dock;
}

static float pill_width(struct badge badge) {
    return badge.count ? text_width(FONT_SMALL, phrase_format("%d", badge.count).text) + 10 : 0;
}

static float tab_width(const struct panel *panel, enum font font) {
    return text_width(font, panel->type->name) +
           (panel->badge.count ? pill_width(panel->badge) + 4 : 0);
}

struct tabs {
    enum font font;
    float gap;
    int count;
};

/* In a narrow dock they get smaller letters and gaps, so that each can still be clicked. */
static struct tabs fit_tabs(const struct desk *desk, enum dock dock, float room) {
    float bold = 0, small = 0;
    int count = 0;
    for (int i = 0; i < PANEL_COUNT; i++) {
        if (panel_types[i]->dock != dock)
            continue;
        bold += tab_width(desk->panels[i], FONT_BOLD);
        small += tab_width(desk->panels[i], FONT_SMALL);
        count++;
    }
    if (bold + (float)(count - 1) * TAB_GAP <= room || count == 1)
        return (struct tabs){FONT_BOLD, TAB_GAP, count};
    return (struct tabs){
        FONT_SMALL, floorf(fmaxf(3, fminf((room - small) / (float)(count - 1), TAB_GAP))), count};
}

static void draw_tab(struct desk *desk, struct rect *bar, int index, struct tabs tabs) {
    struct panel *panel = desk->panels[index];
    const struct panel_type *type = panel->type;
    struct badge badge = panel->badge;
    struct phrase count = phrase_format("%d", badge.count);
    float badge_width = pill_width(badge);
    struct rect tab = cut_left(bar, tab_width(panel, tabs.font));
    struct touch touch = ui_touch("tab", index, rect_inset(tab, -tabs.gap / 2, 0));
    bool is_in_front = panel_is_in_front(panel);
    if (is_in_front && tabs.count > 1)
        ui_fill((struct rect){tab.x, tab.y + tab.height - 6, tab.width, 2}, COLOR_ACCENT, 1);
    if (badge.count) {
        struct rect pill = rect_centered(cut_right(&tab, badge_width), badge_width, 16);
        ui_fill(pill, COLOR_WITH_ALPHA(badge.color, 48), 8);
        widget_label(rect_inset(pill, 5, 0), FONT_SMALL, badge.color, count.text);
    }
    widget_label(tab, tabs.font, is_in_front || touch.is_hovered ? COLOR_TEXT : COLOR_FAINT,
                 type->name);
    if (touch.is_clicked)
        panel_raise(panel);
    if (touch.is_double_clicked)
        docks_toggle_large(desk);
    cut_left(bar, tabs.gap);
}

static void draw_dock(struct desk *desk, enum dock dock, struct rect area) {
    if (ui_is_over(area))
        desk->hovered = dock;
    ui_fill(area, COLOR_PANEL, ROUNDING);
    struct panel *panel = desk->front[dock];
    panel->bar = rect_inset(cut_top(&area, BAR_HEIGHT), PADDING, 0);
    panel->body = area;
    cut_bottom(&panel->body, ROUNDING / 2);
    struct tabs tabs = fit_tabs(desk, dock, panel->bar.width);
    for (int i = 0; i < PANEL_COUNT; i++) {
        if (panel_types[i]->dock == dock)
            draw_tab(desk, &panel->bar, i, tabs);
    }
    if (desk->has_large && widget_button_right(&panel->bar, "all panels", "All panels", false))
        desk->has_large = false;
    transcript_set_part(panel->type->name);
    ui_begin_scope(panel->type->name);
    panel->type->draw(panel);
    ui_end_scope();
    transcript_set_part("docks");
    ui_set_opacity(1);
}

void docks_draw(struct desk *desk, struct rect area) {
    static const enum dock order[] = {DOCK_MAIN,         DOCK_LEFT,         DOCK_RIGHT_TOP,
                                      DOCK_RIGHT_MIDDLE, DOCK_RIGHT_BOTTOM, DOCK_BOTTOM};
    struct rect areas[DOCK_COUNT];
    if (desk->has_large) {
        draw_dock(desk, desk->large, area);
    } else {
        areas[DOCK_LEFT] = cut_dock(&area, &left_split);
        areas[DOCK_RIGHT_BOTTOM] = cut_dock(&area, &right_split);
        areas[DOCK_BOTTOM] = cut_dock(&area, &bottom_split);
        areas[DOCK_MAIN] = area;
        areas[DOCK_RIGHT_TOP] = cut_dock(&areas[DOCK_RIGHT_BOTTOM], &textures_split);
        areas[DOCK_RIGHT_MIDDLE] = cut_dock(&areas[DOCK_RIGHT_BOTTOM], &uniforms_split);
        desk->hovered = DOCK_MAIN;
        for (size_t i = 0; i < COUNT_OF(order); i++)
            draw_dock(desk, order[i], areas[order[i]]);
    }
    for (size_t i = 0; i < PANEL_COUNT; i++) {
        if (panel_types[i]->update)
            desk->panels[i]->badge = panel_types[i]->update(desk->panels[i]);
    }
}
