/* Where each panel goes. */
#include "inspector/model/preferences.h"
#include "inspector/shell/shell.h"
#include <math.h>

#define MIN_PANEL 72.0f
#define TAB_GAP 14.0f
#define MAX_PANELS 32

const struct panel_type *const panel_types[] = {
#define PANEL(name) &name##_panel,
#include "inspector/panels/panel_list.h"
#undef PANEL
    NULL,
};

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

static struct {
    const struct panel_type *front[DOCK_COUNT];
    bool was_chosen[DOCK_COUNT];
    struct badge badges[MAX_PANELS];
    enum dock hovered, large;
    bool has_large;
} docks;

static const struct panel_type *front_of(enum dock dock) {
    for (size_t i = 0; !docks.front[dock] && panel_types[i]; i++) {
        if (panel_types[i]->dock == dock)
            docks.front[dock] = panel_types[i];
    }
    return docks.front[dock];
}

void panel_bring_forward(const struct panel_type *type) {
    docks.front[type->dock] = type;
    docks.was_chosen[type->dock] = true;
}

void panel_raise(const struct panel_type *type) {
    panel_bring_forward(type);
    docks.has_large &= docks.large == type->dock;
}

void panel_suggest(const struct panel_type *type) {
    if (!docks.was_chosen[type->dock])
        docks.front[type->dock] = type;
}

bool panel_is_in_front(const struct panel_type *type) {
    return front_of(type->dock) == type;
}

void docks_toggle_large(void) {
    docks.has_large = !docks.has_large;
    docks.large = docks.hovered;
}

bool docks_leave_large(void) {
    bool had_large = docks.has_large;
    docks.has_large = false;
    return had_large;
}

void docks_reset(void) {
    docks = (__typeof__(docks)){.hovered = DOCK_MAIN};
    for (size_t i = 0; panel_types[i]; i++) {
        if (panel_types[i]->reset)
            panel_types[i]->reset();
    }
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

static void draw_tab(struct rect *bar, int index, bool is_alone) {
    const struct panel_type *type = panel_types[index];
    struct badge badge = docks.badges[index];
    struct phrase count = phrase_format("%d", badge.count);
    float badge_width = badge.count ? text_width(FONT_SMALL, count.text) + 10 : 0;
    struct rect tab =
        cut_left(bar, text_width(FONT_BOLD, type->name) + (badge.count ? badge_width + 4 : 0));
    struct touch touch = ui_touch("tab", index, rect_inset(tab, -TAB_GAP / 2, 0));
    bool is_in_front = panel_is_in_front(type);
    if (is_in_front && !is_alone)
        ui_fill((struct rect){tab.x, tab.y + tab.height - 6, tab.width, 2}, COLOR_ACCENT, 1);
    if (badge.count) {
        struct rect pill = rect_centered(cut_right(&tab, badge_width), badge_width, 16);
        ui_fill(pill, COLOR_WITH_ALPHA(badge.color, 48), 8);
        widget_label(rect_inset(pill, 5, 0), FONT_SMALL, badge.color, count.text);
    }
    widget_label(tab, FONT_BOLD, is_in_front || touch.is_hovered ? COLOR_TEXT : COLOR_FAINT,
                 type->name);
    if (touch.is_clicked)
        panel_raise(type);
    if (touch.is_double_clicked)
        docks_toggle_large();
    cut_left(bar, TAB_GAP);
}

static void draw_dock(struct inspector *inspector, enum dock dock, struct rect area) {
    int count = 0;
    for (int i = 0; panel_types[i]; i++)
        count += panel_types[i]->dock == dock;
    if (ui_is_over(area))
        docks.hovered = dock;
    ui_fill(area, COLOR_PANEL, ROUNDING);
    struct panel panel = {rect_inset(cut_top(&area, BAR_HEIGHT), PADDING, 0), area};
    cut_bottom(&panel.body, ROUNDING / 2);
    for (int i = 0; panel_types[i]; i++) {
        if (panel_types[i]->dock == dock)
            draw_tab(&panel.bar, i, count == 1);
    }
    if (docks.has_large && widget_button_right(&panel.bar, "all panels", "All panels", false))
        docks.has_large = false;
    front_of(dock)->draw(inspector, &panel);
    ui_set_opacity(1);
}

void docks_draw(struct inspector *inspector, struct rect area) {
    static const enum dock order[] = {DOCK_MAIN,         DOCK_LEFT,         DOCK_RIGHT_TOP,
                                      DOCK_RIGHT_MIDDLE, DOCK_RIGHT_BOTTOM, DOCK_BOTTOM};
    _Static_assert(COUNT_OF(panel_types) <= MAX_PANELS, "each panel needs a badge");
    struct rect areas[DOCK_COUNT];
    if (docks.has_large) {
        draw_dock(inspector, docks.large, area);
    } else {
        areas[DOCK_LEFT] = cut_dock(&area, &left_split);
        areas[DOCK_RIGHT_BOTTOM] = cut_dock(&area, &right_split);
        areas[DOCK_BOTTOM] = cut_dock(&area, &bottom_split);
        areas[DOCK_MAIN] = area;
        areas[DOCK_RIGHT_TOP] = cut_dock(&areas[DOCK_RIGHT_BOTTOM], &textures_split);
        areas[DOCK_RIGHT_MIDDLE] = cut_dock(&areas[DOCK_RIGHT_BOTTOM], &uniforms_split);
        docks.hovered = DOCK_MAIN;
        for (size_t i = 0; i < COUNT_OF(order); i++)
            draw_dock(inspector, order[i], areas[order[i]]);
    }
    for (size_t i = 0; panel_types[i]; i++) {
        if (panel_types[i]->update)
            docks.badges[i] = panel_types[i]->update(inspector);
    }
}
