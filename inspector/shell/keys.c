/* What each key does, and the list of them that ? and --help show. */
#include "inspector/shell/report_dialog.h"
#include "inspector/shell/shell.h"
#include <SDL_keyboard.h>
#include <limits.h>
#include <string.h>

#define MAX_LINES 96
#define NAME_WIDTH 150.0f

static bool shows_help;

static void copy(struct inspector *inspector) {
    const char *text = widget_offered_text() ? widget_offered_text()
                                             : field_or_empty(inspector_state(inspector), "text");
    ui_copy(text);
    inspector_say(inspector, phrase_format("Copied: %s", text).text);
}

/* In the panel under the pointer, or else in the one that was raised last, or else in Draws. */
static void search(struct desk *desk, int key) {
    struct panel *hovered = desk->front[desk->has_large ? desk->large : desk->hovered],
                 *raised = desk->front[desk->raised], *panel = desk->panels[PANEL_draws];
    if (hovered->type->search && ui_typing() != UI_TYPING_TEXT)
        panel = hovered;
    else if (raised->type->search)
        panel = raised;
    panel->type->search(panel, key);
}

/* The keys of the two lists below, which belong to no panel. */
static void run_own(struct desk *desk, int key) {
    struct inspector *inspector = desk->inspector;
    if (key == SDLK_UP || key == SDLK_DOWN)
        navigation_step(inspector, STRIDE_DRAW, key == SDLK_UP ? -1 : 1);
    else if (key == SDLK_PAGEUP || key == SDLK_PAGEDOWN)
        navigation_step(inspector, STRIDE_FRAME, key == SDLK_PAGEUP ? -1 : 1);
    else if (key == SDLK_HOME || key == SDLK_END)
        inspector_select(inspector,
                         (struct place){inspector->place.frame, key == SDLK_HOME ? 0 : INT_MAX});
    else if (key == 'x' && inspector_state(inspector))
        edits_toggle_call(inspector, field_integer(inspector_state(inspector), "call"));
    else if (key == (KEY_CONTROL | 'z'))
        edits_undo(inspector, false);
    else if (key == (KEY_CONTROL | 'c'))
        copy(inspector);
    else if (key == (KEY_CONTROL | 'f') || (key & ~KEY_SHIFT) == SDLK_F3)
        search(desk, key);
    else if (key == SDLK_ESCAPE && inspector->draft.is_open)
        inspector->draft.is_open = false;
    else if (key == 'z' || (key == SDLK_ESCAPE && desk->has_large))
        docks_toggle_large(desk);
    else if (key == SDLK_ESCAPE)
        inspector_select(inspector, inspector->place);
    else if (key == (KEY_CONTROL | '0'))
        docks_forget_sizes();
    else if (key == (KEY_CONTROL | 'o'))
        application_ask_for_file(NULL);
    else if (key == (KEY_CONTROL | 'r'))
        report_dialog_open(inspector);
    else if (key == '?')
        shows_help = true;
}

static const struct shortcut stepping[] = {
    {SDLK_UP, "The previous or next draw", NULL},
    {SDLK_DOWN, NULL, NULL},
    {SDLK_PAGEUP, "The previous or next frame", NULL},
    {SDLK_PAGEDOWN, NULL, NULL},
    {SDLK_HOME, "The frame's first or last draw", NULL},
    {SDLK_END, NULL, NULL},
    {0},
};

static const struct shortcut general[] = {
    {'x', "Switch the draw off, or on again", NULL},
    {KEY_CONTROL | 'z', "Undo the last edit", NULL},
    {KEY_CONTROL | 'c', "Copy what the pointer is on, or the call", NULL},
    {KEY_CONTROL | 'f', "Search the shader in use, or else the draws", NULL},
    {SDLK_F3, "The next or previous match", NULL},
    {KEY_SHIFT | SDLK_F3, NULL, NULL},
    {'z', "Enlarge the panel under the pointer, or back", NULL},
    {SDLK_ESCAPE, "Back to all panels, and to the render target", NULL},
    {KEY_CONTROL | '0', "Give the panels their first sizes", NULL},
    {KEY_CONTROL | 'o', "Open a capture", NULL},
    {KEY_CONTROL | 'r', "Make a bug report", NULL},
    {KEY_CONTROL | 'q', "Quit", NULL},
    {'?', "These keys", NULL},
    {0},
};

/* SDL names a key by what it gives without Shift, and layouts put ? over one of these. */
static bool is_question_mark(int key) {
    return key == SDLK_F1 || key == (KEY_SHIFT | 0xdf) ||
           (key >> 8 == KEY_SHIFT >> 8 && key & 0xff && strchr("/?,'+-_", key & 0xff));
}

void keys_handle(struct desk *desk, int key) {
    inspector_say(desk->inspector, "");
    key = is_question_mark(key) ? '?' : key;
    if (shows_help) {
        shows_help = key != SDLK_ESCAPE && key != '?';
        return;
    }
    run_own(desk, key);
    for (int i = 0; i < PANEL_COUNT; i++) {
        if (panel_types[i]->key == key)
            panel_raise(desk->panels[i]);
        for (const struct shortcut *row = panel_types[i]->shortcuts; row && row->key; row++) {
            if (row->key == key)
                row->run(desk->panels[i], key);
        }
    }
}

struct help {
    struct {
        char keys[64], text[96];
    } lines[MAX_LINES];
    int count;
};

static void add_line(struct help *help, int key, const char *text) {
    if (text && help->count < MAX_LINES)
        snprintf(help->lines[help->count++].text, sizeof help->lines->text, "%s", text);
    char *keys = help->lines[help->count - 1].keys;
    size_t used = strlen(keys);
    snprintf(keys + used, sizeof help->lines->keys - used, "%s%s%s%s", used ? ", " : "",
             key & KEY_CONTROL ? "Ctrl+" : "", key & KEY_SHIFT ? "Shift+" : "",
             SDL_GetKeyName(key & ~(KEY_CONTROL | KEY_SHIFT)));
}

static void add_shortcuts(struct help *help, const struct shortcut *shortcut) {
    for (; shortcut && shortcut->key; shortcut++)
        add_line(help, shortcut->key, shortcut->help);
}

static const struct help *list_keys(void) {
    static struct help help;
    if (help.count)
        return &help;
    add_shortcuts(&help, stepping);
    for (int i = 0; i < PANEL_COUNT; i++)
        add_shortcuts(&help, panel_types[i]->shortcuts);
    for (int i = 0; i < PANEL_COUNT; i++) {
        if (panel_types[i]->key)
            add_line(&help, panel_types[i]->key,
                     phrase_format("Show %s", panel_types[i]->name).text);
    }
    add_shortcuts(&help, general);
    return &help;
}

void keys_print(FILE *out) {
    const struct help *help = list_keys();
    for (int i = 0; i < help->count; i++)
        fprintf(out, "  %-24s %s\n", help->lines[i].keys, help->lines[i].text);
}

void keys_show_help(void) {
    shows_help = true;
}

void keys_draw_help(void) {
    const struct help *help = list_keys();
    int rows = (help->count + 1) / 2;
    bool is_dismissed;
    if (!shows_help)
        return;
    struct rect area = dialog_begin(
        "Keys", 980, (float)rows * (ROW_HEIGHT + 2) + BAR_HEIGHT + 4 * GAP, &is_dismissed);
    for (int i = 0; i < help->count; i++) {
        int column = i / rows;
        struct rect line = {area.x + (float)column * area.width / 2,
                            area.y + (float)(i % rows) * area.height / (float)rows, area.width / 2,
                            ROW_HEIGHT};
        widget_label(cut_left(&line, NAME_WIDTH), FONT_TEXT, COLOR_ACCENT, help->lines[i].keys);
        widget_label(line, FONT_TEXT, COLOR_TEXT, help->lines[i].text);
    }
    dialog_end();
    shows_help = !is_dismissed;
}
