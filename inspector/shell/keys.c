/* What each key does, and the list of them that ? and --help show. */
#include "inspector/model/navigation.h"
#include "inspector/shell/report_dialog.h"
#include "inspector/shell/shell.h"
#include <SDL_keyboard.h>
#include <limits.h>
#include <string.h>

#define MAX_LINES 96
#define NAME_WIDTH 150.0f

static bool shows_help;

static void step(struct inspector *inspector, int key) {
    navigation_step(inspector, STRIDE_DRAW, key == SDLK_UP ? -1 : 1);
}

static void step_frame(struct inspector *inspector, int key) {
    navigation_step(inspector, STRIDE_FRAME, key == SDLK_PAGEUP ? -1 : 1);
}

static void go_to_end(struct inspector *inspector, int key) {
    inspector_select(inspector,
                     (struct place){inspector->place.frame, key == SDLK_HOME ? 0 : INT_MAX});
}

static void edit(struct inspector *inspector, int key) {
    const json_t *state = inspector_state(inspector);
    if (key & KEY_CONTROL)
        edits_undo(inspector, false);
    else if (state)
        edits_toggle_call(inspector, field_integer(state, "call"));
}

static void copy(struct inspector *inspector, int key) {
    const char *text = widget_offered_text() ? widget_offered_text()
                                             : field_or_empty(inspector_state(inspector), "text");
    (void)key;
    ui_copy(text);
    inspector_say(inspector, phrase_format("Copied: %s", text).text);
}

static void run_window_command(struct inspector *inspector, int key) {
    if (key == 'z')
        docks_toggle_large();
    else if (key == (KEY_CONTROL | '0'))
        docks_forget_sizes();
    else if (key == (KEY_CONTROL | 'o'))
        application_ask_for_file(NULL);
    else if (key == (KEY_CONTROL | 'r'))
        report_dialog_open(inspector);
    else if (key == '?')
        shows_help = true;
    else if (key == SDLK_ESCAPE && !docks_leave_large())
        inspector_select(inspector, inspector->place);
}

static const struct shortcut stepping[] = {
    {SDLK_UP, "The previous or next draw", step},
    {SDLK_DOWN, NULL, step},
    {SDLK_PAGEUP, "The previous or next frame", step_frame},
    {SDLK_PAGEDOWN, NULL, step_frame},
    {SDLK_HOME, "The frame's first or last draw", go_to_end},
    {SDLK_END, NULL, go_to_end},
    {0},
};

static const struct shortcut general[] = {
    {'x', "Switch the draw off, or on again", edit},
    {KEY_CONTROL | 'z', "Undo the last edit", edit},
    {KEY_CONTROL | 'c', "Copy what the pointer is on, or the call", copy},
    {'z', "Enlarge the panel under the pointer, or back", run_window_command},
    {SDLK_ESCAPE, "Back to all panels, and to the render target", run_window_command},
    {KEY_CONTROL | '0', "Give the panels their first sizes", run_window_command},
    {KEY_CONTROL | 'o', "Open a capture", run_window_command},
    {KEY_CONTROL | 'r', "Make a bug report", run_window_command},
    {KEY_CONTROL | 'q', "Quit", run_window_command},
    {'?', "These keys", run_window_command},
    {0},
};

static bool try_shortcuts(const struct shortcut *shortcut, struct inspector *inspector, int key) {
    while (shortcut && shortcut->key && shortcut->key != key)
        shortcut++;
    if (shortcut && shortcut->key)
        shortcut->run(inspector, key);
    return shortcut && shortcut->key;
}

/* SDL names a key by what it gives without Shift, and layouts put ? over one of these. */
static bool is_question_mark(int key) {
    return key == SDLK_F1 || key == (KEY_SHIFT | 0xdf) ||
           (key >> 8 == KEY_SHIFT >> 8 && key & 0xff && strchr("/?,'+-_", key & 0xff));
}

void keys_handle(struct inspector *inspector, int key) {
    inspector_say(inspector, "");
    key = is_question_mark(key) ? '?' : key;
    if (shows_help) {
        shows_help = key != SDLK_ESCAPE && key != '?';
        return;
    }
    if (try_shortcuts(stepping, inspector, key) || try_shortcuts(general, inspector, key))
        return;
    for (const struct panel_type *const *type = panel_types; *type; type++) {
        if ((*type)->key == key)
            panel_raise(*type);
        if (try_shortcuts((*type)->shortcuts, inspector, key))
            return;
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
    for (const struct panel_type *const *type = panel_types; *type; type++)
        add_shortcuts(&help, (*type)->shortcuts);
    for (const struct panel_type *const *type = panel_types; *type; type++) {
        if ((*type)->key)
            add_line(&help, (*type)->key, phrase_format("Show %s", (*type)->name).text);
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
