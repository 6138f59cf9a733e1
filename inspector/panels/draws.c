/* The Draws panel: its buttons, search field and keys, above the tree or the list of calls. */
#include "inspector/panels/draws.h"
#include <math.h>

#define DETAILS_HEIGHT 220.0f

static struct { bool shows_calls, focuses_search; } state;

static void step(struct inspector *inspector, enum stride stride, int direction) {
    state.shows_calls |= stride == STRIDE_CALL;
    navigation_step(inspector, stride, direction);
}

static void explain_button(struct rect before, struct rect after, const char *text) {
    if (ui_is_hovered((struct rect){before.x, before.y, after.x - before.x, before.height}))
        ui_tooltip(text);
}

static void draw_transport(struct inspector *inspector, struct rect line) {
    static const char *const strides[STRIDE_COUNT] = {"Call",  "Draw", "Pass",    "Frame",
                                                      "Error", "Use",  "Bookmark"};
    int stride = (int)navigation.stride;
    if (widget_button_right(&line, "bookmark", "Bookmark",
                            bookmarks_have(inspector, details_selected_call(inspector))))
        navigation_toggle_bookmark(inspector);
    struct rect before = line;
    if (widget_button_left(&line, "step", 0, "←", false))
        step(inspector, navigation.stride, -1);
    explain_button(before, line, "Step back");
    if (widget_choice(cut_left(&line, choice_width("Bookmark")), "stride", strides, STRIDE_COUNT,
                      &stride, false))
        navigation.stride = (enum stride)stride;
    cut_left(&line, 2);
    before = line;
    if (widget_button_left(&line, "step", 1, "→", false))
        step(inspector, navigation.stride, 1);
    explain_button(before, line, "Step forward");
    cut_left(&line, GAP);
    if (widget_button_left(&line, "play", 0, navigation.is_playing ? "Stop" : "Play",
                           navigation.is_playing))
        navigation_toggle_play(inspector);
}

static void draw_search(struct inspector *inspector, struct rect line) {
    if (*navigation.search && widget_button_right(&line, "clear", "×", false))
        *navigation.search = '\0';
    if (state.focuses_search)
        ui_focus_next();
    state.focuses_search = false;
    if (ui_text_field("search", rect_centered(line, line.width, 22), navigation.search,
                      sizeof navigation.search, "Search (/)") == UI_ENTERED &&
        navigation_search())
        navigation_find_match(inspector, state.shows_calls ? STRIDE_CALL : STRIDE_DRAW);
}

static void draw(struct inspector *inspector, struct panel *panel) {
    if (widget_button_right(&panel->bar, "calls", "All calls", state.shows_calls))
        state.shows_calls = !state.shows_calls;
    cut_right(&panel->bar, 4);
    draw_search(inspector, panel->bar);
    draw_transport(inspector, panel_toolbar(panel));
    if (state.shows_calls || inspector->call != NO_CALL)
        details_draw(inspector, cut_bottom(&panel->body, roundf(fminf(DETAILS_HEIGHT,
                                                                      panel->body.height * 0.4f))));
    (state.shows_calls ? calls_draw : tree_draw)(inspector, panel->body);
}

static void step_by_key(struct inspector *inspector, int key) {
    int direction = key == SDLK_LEFT || key == '[' || key & KEY_SHIFT ? -1 : 1;
    key &= ~KEY_SHIFT;
    step(inspector,
         key == 'e'                 ? STRIDE_ERROR
         : key == 'u'               ? STRIDE_USE
         : key == 'j'               ? STRIDE_BOOKMARK
         : key == '[' || key == ']' ? STRIDE_PASS
                                    : STRIDE_CALL,
         direction);
}

static void run_key(struct inspector *inspector, int key) {
    if (key == 'b') {
        navigation_toggle_bookmark(inspector);
    } else if (key == ' ') {
        navigation_toggle_play(inspector);
    } else {
        state.shows_calls ^= key == 'c';
        state.focuses_search = key != 'c';
        panel_raise(&draws_panel);
    }
}

static const struct shortcut shortcuts[] = {
    {SDLK_LEFT, "The previous or next call", step_by_key},
    {SDLK_RIGHT, NULL, step_by_key},
    {'[', "The end of the previous or next pass", step_by_key},
    {']', NULL, step_by_key},
    {'e', "The next or previous GL error", step_by_key},
    {KEY_SHIFT | 'e', NULL, step_by_key},
    {'u', "The next or previous use of an object", step_by_key},
    {KEY_SHIFT | 'u', NULL, step_by_key},
    {'j', "The next or previous bookmark", step_by_key},
    {KEY_SHIFT | 'j', NULL, step_by_key},
    {'b', "Set or clear a bookmark", run_key},
    {' ', "Play, or stop", run_key},
    {'c', "All calls, or the tree of draws", run_key},
    {'/', "Search", run_key},
    {KEY_CONTROL | 'f', NULL, run_key},
    {0},
};

static struct badge update(struct inspector *inspector) {
    navigation_update(inspector);
    return (struct badge){0};
}

static void reset(void) {
    state.shows_calls = false;
    navigation_reset();
    tree_reset();
    calls_reset();
    details_reset();
}

const struct panel_type draws_panel = {"Draws", DOCK_LEFT, 0, draw, update, shortcuts, reset};
