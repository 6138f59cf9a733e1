#include "inspector/ui/file_dialog.h"
#include "inspector/ui/dialog.h"
#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define LINE 22.0f

static struct {
    struct file_question question;
    bool is_open, wants_focus;
    char folder[PATH_MAX], typed[PATH_MAX];
    char existing[2 * PATH_MAX]; /* the file that the user has been warned of replacing */
    json_t *entries;             /* names, those of folders with a slash */
    struct error problem;
} dialog;

static bool is_folder(const char *path) {
    struct stat file;
    return stat(path, &file) == 0 && S_ISDIR(file.st_mode);
}

static bool is_offered(const char *name) {
    const char *ending = strrchr(name, '.');
    return dialog.question.new_name ||
           (ending && (strcasecmp(ending, ".jgfx") == 0 || strcasecmp(ending, ".zip") == 0));
}

static void enter_folder(const char *path) {
    char whole[PATH_MAX];
    struct dirent **found = NULL;
    int count = realpath(path, whole) ? scandir(whole, &found, NULL, versionsort) : -1;
    if (count < 0) {
        error_set(&dialog.problem, "Cannot list %s: %s.", path, strerror(errno));
        return;
    }
    dialog.problem = (struct error){0};
    memcpy(dialog.folder, whole, sizeof whole);
    json_decref(dialog.entries);
    dialog.entries = json_pack("[s]", "../");
    for (int i = 0, folders = 1; i < count; i++) {
        char entry[2 * PATH_MAX];
        const char *name = found[i]->d_name;
        snprintf(entry, sizeof entry, "%s/%s/", whole, name);
        if (*name != '.' && is_folder(entry))
            json_array_insert_new(dialog.entries, (size_t)folders++,
                                  json_string_nocheck(entry + strlen(whole) + 1));
        else if (*name != '.' && is_offered(name))
            json_array_append_new(dialog.entries, json_string_nocheck(name));
        free(found[i]);
    }
    free(found);
}

void file_dialog_ask(const struct file_question *question) {
    dialog.question = *question;
    dialog.is_open = dialog.wants_focus = true;
    dialog.existing[0] = '\0';
    snprintf(dialog.typed, sizeof dialog.typed, "%s", question->new_name ? question->new_name : "");
    enter_folder(*dialog.folder ? dialog.folder : ".");
    if (question->problem)
        error_set(&dialog.problem, "%s", question->problem);
}

bool file_dialog_is_open(void) {
    return dialog.is_open;
}

void file_dialog_close(void) {
    dialog.is_open = false;
}

static void choose(const char *name) {
    char path[2 * PATH_MAX];
    bool is_home = strncmp(name, "~/", 2) == 0 && getenv("HOME");
    snprintf(path, sizeof path, "%s%s%s",
             is_home        ? getenv("HOME")
             : *name == '/' ? ""
                            : dialog.folder,
             is_home || *name == '/' ? "" : "/", name + is_home);
    dialog.wants_focus = true;
    if (is_folder(path)) {
        enter_folder(path);
        dialog.typed[dialog.question.new_name ? strlen(dialog.typed) : 0] = '\0';
    } else if (dialog.question.new_name && !dialog.question.verb && access(path, F_OK) == 0 &&
               strcmp(path, dialog.existing) != 0) {
        memcpy(dialog.existing, path, sizeof path);
        error_set(&dialog.problem, "%s exists. Save again to replace it.", basename(path));
    } else {
        dialog.is_open = false;
        dialog.problem = (struct error){0};
        if (!dialog.question.take(dialog.question.context, path, &dialog.problem))
            dialog.is_open = true;
    }
}

/* A pasted path often has spaces or quotes around it. */
static void choose_typed(void) {
    char name[PATH_MAX];
    const char *start = dialog.typed + strspn(dialog.typed, " \t'\"");
    size_t length = strlen(start);
    while (length && strchr(" \t\r\n'\"", start[length - 1]))
        length--;
    snprintf(name, sizeof name, "%.*s", (int)length, start);
    choose(name);
}

/* Returns the one that was clicked, or NULL. */
static const char *draw_list(const char *id, struct rect area, const char *title,
                             const json_t *names) {
    const char *clicked = NULL;
    widget_label(cut_top(&area, LINE), FONT_SMALL, COLOR_FAINT, title);
    ui_fill(area, COLOR_WELL, 4);
    struct sheet sheet = sheet_begin(id, rect_inset(area, 0, 3), 0);
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        struct rect line;
        if (!name || !*name || !sheet_take(&sheet, LINE, &line))
            continue;
        struct touch touch = ui_touch("entry", (int)i, line);
        bool is_path = *name == '/';
        if (touch.is_hovered)
            ui_fill(rect_inset(line, -4, 0), COLOR_HOVER, 4);
        if (touch.is_hovered && is_path)
            ui_tooltip(name);
        widget_label(line, FONT_TEXT, name[strlen(name) - 1] == '/' ? COLOR_ACCENT : COLOR_TEXT,
                     is_path ? basename(name) : name);
        clicked = touch.is_clicked ? name : clicked;
    }
    sheet_end(&sheet);
    return clicked;
}

void file_dialog_draw(void) {
    bool is_dismissed, saves = dialog.question.new_name;
    if (!dialog.is_open)
        return;
    struct rect area = dialog_begin(dialog.question.title, 760, 480, &is_dismissed),
                line = cut_top(&area, 26);
    const char *verb = dialog.question.verb ? dialog.question.verb : saves ? "Save" : "Open";
    bool is_confirmed = widget_button_right(&line, "confirm", verb, true);
    cut_right(&line, GAP);
    if (dialog.wants_focus)
        ui_focus_next();
    dialog.wants_focus = false;
    is_confirmed |=
        ui_text_field("path", line, dialog.typed, sizeof dialog.typed,
                      saves ? "A name"
                            : "Type a path, choose below, or drop a file on the window") ==
        UI_ENTERED;
    cut_top(&area, GAP);
    if (*dialog.problem.text)
        cut_top(&area, ui_paragraph((struct point){area.x, area.y}, area.width, FONT_TEXT,
                                    COLOR_BAD, dialog.problem.text)
                               .y +
                           GAP);
    const char *recent = NULL;
    if (json_array_size(dialog.question.recent)) {
        recent = draw_list("recent", cut_left(&area, area.width * 0.4f), "Recent",
                           dialog.question.recent);
        cut_left(&area, PADDING);
    }
    const char *entry = draw_list("entries", area, dialog.folder, dialog.entries);
    dialog_end();
    if (is_dismissed)
        dialog.is_open = false;
    else if (is_confirmed)
        choose_typed();
    else if (recent || entry)
        choose(recent ? recent : entry);
}
