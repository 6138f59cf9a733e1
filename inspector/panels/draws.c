/* The Draws panel: its buttons, search field and keys, above the tree or the list of calls. */
#include "inspector/panels/draws.h"
#include <math.h>

#define DETAILS_HEIGHT 220.0f

struct draws {
    bool shows_calls, focuses_search;
    struct tree tree;
    struct calls calls;
    struct shown details;
};

static void step(struct draws *draws, struct inspector *inspector, enum stride stride,
                 int direction) {
    draws->shows_calls |= stride == STRIDE_CALL;
    navigation_step(inspector, stride, direction);
}

static void explain_button(struct rect before, struct rect after, const char *text) {
    if (ui_is_hovered((struct rect){before.x, before.y, after.x - before.x, before.height}))
        ui_tooltip(text);
}

static void draw_transport(struct draws *draws, struct inspector *inspector, struct rect line) {
    static const char *const strides[STRIDE_COUNT] = {"Call",  "Draw", "Pass",    "Frame",
                                                      "Error", "Use",  "Bookmark"};
    int stride = (int)inspector->navigation.stride;
    if (widget_button_right(&line, "bookmark", "Bookmark",
                            bookmarks_have(inspector, inspector_selected_call(inspector))))
        navigation_toggle_bookmark(inspector);
    struct rect before = line;
    if (widget_button_left(&line, "step", 0, "←", false))
        step(draws, inspector, inspector->navigation.stride, -1);
    explain_button(before, line, "Step back");
    if (widget_choice(cut_left(&line, choice_width("Bookmark")), "stride", strides, STRIDE_COUNT,
                      &stride, false))
        inspector->navigation.stride = (enum stride)stride;
    cut_left(&line, 2);
    before = line;
    if (widget_button_left(&line, "step", 1, "→", false))
        step(draws, inspector, inspector->navigation.stride, 1);
    explain_button(before, line, "Step forward");
    cut_left(&line, GAP);
    if (widget_button_left(&line, "play", 0, inspector->navigation.is_playing ? "Stop" : "Play",
                           inspector->navigation.is_playing))
        navigation_toggle_play(inspector);
}

static void draw_search(struct draws *draws, struct inspector *inspector, struct rect line) {
    if (*inspector->navigation.search && widget_button_right(&line, "clear", "×", false))
        *inspector->navigation.search = '\0';
    if (draws->focuses_search)
        ui_focus_next();
    draws->focuses_search = false;
    if (ui_text_field("search", rect_centered(line, line.width, 22), inspector->navigation.search,
                      sizeof inspector->navigation.search, "Search (/)") == UI_ENTERED &&
        navigation_search(inspector))
        navigation_find_match(inspector, draws->shows_calls ? STRIDE_CALL : STRIDE_DRAW);
}

static void draw(struct panel *panel) {
    struct inspector *inspector = panel->inspector;
    struct draws *draws = panel->state;
    if (widget_button_right(&panel->bar, "calls", "All calls", draws->shows_calls))
        draws->shows_calls = !draws->shows_calls;
    cut_right(&panel->bar, 4);
    draw_search(draws, inspector, panel->bar);
    draw_transport(draws, inspector, panel_toolbar(panel));
    if (draws->shows_calls || inspector->call != NO_CALL)
        details_draw(
            &draws->details, panel->desk,
            cut_bottom(&panel->body, roundf(fminf(DETAILS_HEIGHT, panel->body.height * 0.4f))));
    if (draws->shows_calls)
        calls_draw(&draws->calls, inspector, panel->body);
    else
        tree_draw(&draws->tree, inspector, panel->body);
}

static void step_by_key(struct panel *panel, int key) {
    struct inspector *inspector = panel->inspector;
    struct draws *draws = panel->state;
    int direction = key == SDLK_LEFT || key == '[' || key & KEY_SHIFT ? -1 : 1;
    key &= ~KEY_SHIFT;
    step(draws, inspector,
         key == 'e'                 ? STRIDE_ERROR
         : key == 'u'               ? STRIDE_USE
         : key == 'j'               ? STRIDE_BOOKMARK
         : key == '[' || key == ']' ? STRIDE_PASS
                                    : STRIDE_CALL,
         direction);
}

static void run_key(struct panel *panel, int key) {
    struct inspector *inspector = panel->inspector;
    struct draws *draws = panel->state;
    if (key == 'b') {
        navigation_toggle_bookmark(inspector);
    } else if (key == ' ') {
        navigation_toggle_play(inspector);
    } else {
        draws->shows_calls ^= key == 'c';
        draws->focuses_search = key != 'c';
        panel_raise(panel);
    }
}

static void search(struct panel *panel, int key) {
    const struct draws *draws = panel->state;
    if (key == SDLK_F3 && navigation_search(panel->inspector))
        navigation_find_match(panel->inspector, draws->shows_calls ? STRIDE_CALL : STRIDE_DRAW);
    else
        run_key(panel, '/');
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
    {'/', "Search the draws and calls", run_key},
    {0},
};

static void finish(void *state) {
    struct draws *draws = state;
    tree_finish(&draws->tree);
    reply_release(draws->calls.shown.reply);
    reply_release(draws->details.reply);
}

const struct panel_type draws_panel = {"Draws",
                                       DOCK_LEFT,
                                       0,
                                       draw,
                                       sizeof(struct draws),
                                       .finish = finish,
                                       .shortcuts = shortcuts,
                                       .search = search};
