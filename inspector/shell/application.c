#include "inspector/shell/application.h"
#include "inspector/panels/diff.h"
#include "inspector/model/preferences.h"
#include "inspector/ui/file_dialog.h"
#include "inspector/panels/frame_graph.h"
#include "inspector/shell/report_dialog.h"
#include "inspector/shell/shell.h"
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define HEADER_HEIGHT 42.0f
#define STATUS_HEIGHT 26.0f
#define MAX_WINDOW_SIDE 16384

static struct {
    struct inspector *current; /* NULL until a capture is open */
    struct desk *desk;         /* its panels */
    struct inspector *next;    /* being opened */
    struct worker_options options;
} application;

static bool begin_opening(void *unused, const char *path, struct error *error) {
    struct worker_options options = application.options;
    (void)unused;
    options.file = path;
    /* The server says on its standard error why it cannot use a file. */
    if (ftruncate(options.errors, 0) != 0 || lseek(options.errors, 0, SEEK_SET) != 0)
        options.errors = STDERR_FILENO;
    inspector_destroy(application.next);
    application.next = inspector_create(&options);
    return application.next || error_set(error, "There is not enough memory.");
}

void application_ask_for_file(const char *problem) {
    file_dialog_ask(&(struct file_question){"Open a capture", .problem = problem,
                                            .take = begin_opening,
                                            .recent = preferences_recent_files()});
}

static void adopt(struct inspector *inspector) {
    file_dialog_close();
    report_dialog_close(application.current);
    desk_destroy(application.desk);
    inspector_destroy(application.current);
    application.desk = inspector ? desk_create(inspector) : NULL;
    application.current = application.desk ? inspector : NULL;
    if (application.desk) {
        preferences_add_recent_file(inspector->path);
    } else if (inspector) {
        inspector_destroy(inspector);
        application_ask_for_file("There is not enough memory.");
    }
}

static void continue_opening(void) {
    const char *problem = inspector_continue_opening(application.next);
    if (problem) {
        struct phrase said = {""};
        bool was_said = pread(application.options.errors, said.text, sizeof said.text - 1, 0) > 0;
        said.text[strcspn(said.text, "\n")] = '\0';
        application_ask_for_file(
            was_said ? said.text + (strncmp(said.text, "jgfx: ", 6) == 0 ? 6 : 0) : problem);
        inspector_destroy(application.next);
    } else if (application.next->frames) {
        adopt(application.next);
    } else {
        return;
    }
    application.next = NULL;
}

static void draw_opening(void) {
    bool is_dismissed;
    struct rect area = dialog_begin("Opening…", 420, 96, &is_dismissed);
    widget_label(area, FONT_TEXT, COLOR_MUTED, application.next->file_name);
    dialog_end();
    if (is_dismissed) {
        inspector_destroy(application.next);
        application.next = NULL;
    }
}

static struct phrase window_title(const struct inspector *inspector) {
    struct phrase title = phrase_format("%s", inspector ? inspector->file_name : "");
    if (inspector && inspector->host)
        phrase_append(&title, ", replayed on %s", inspector->host);
    phrase_append(&title, "%sjgfx", inspector ? " - " : "");
    return title;
}

static void draw_frame_graph(struct desk *desk, struct rect *area) {
    transcript_set_part("frames");
    frame_graph_draw(desk, cut_top(area, FRAME_GRAPH_HEIGHT));
    cut_top(area, GAP);
}

/* A file of --frame-times has nothing to replay or to select. */
static void draw_times_alone(struct desk *desk) {
    struct rect area = rect_inset(ui_window(), GAP, 0);
    struct panel *timeline = desk->panels[PANEL_timeline];
    store_collect(desk->inspector->store);
    transcript_set_part("header");
    header_draw(desk, cut_top(&area, HEADER_HEIGHT));
    draw_frame_graph(desk, &area);
    cut_bottom(&area, GAP);
    ui_fill(area, COLOR_PANEL, ROUNDING);
    timeline->body = rect_inset(area, 0, GAP);
    transcript_set_part(timeline->type->name);
    timeline->type->draw(timeline);
    store_dispatch(desk->inspector->store);
}

static void draw_capture(struct desk *desk) {
    struct inspector *inspector = desk->inspector;
    struct rect area = rect_inset(ui_window(), GAP, 0);
    inspector_begin(inspector);
    transcript_set_part("header");
    header_draw(desk, cut_top(&area, HEADER_HEIGHT));
    transcript_set_part("status");
    status_draw(inspector, cut_bottom(&area, STATUS_HEIGHT));
    transcript_set_part("banners");
    banners_draw(inspector, &area);
    draw_frame_graph(desk, &area);
    transcript_set_part("docks");
    docks_draw(desk, area);
    inspector_end(inspector);
}

static void draw(void) {
    widget_withdraw_offer();
    if (application.next)
        continue_opening();
    if (application.current)
        (inspector_has_only_times(application.current) ? draw_times_alone
                                                       : draw_capture)(application.desk);
    else if (!application.next && !file_dialog_is_open())
        application_ask_for_file(NULL);
    if (file_dialog_is_open())
        file_dialog_draw();
    else if (application.next)
        draw_opening();
    else if (report_dialog_is_open())
        report_dialog_draw(application.current);
    else
        keys_draw_help();
}

static void handle_key(struct window *window, int key) {
    if (key == KEY_DROPPED_FILE) {
        bool compares =
            application.current && diff_wants_dropped_file(application.desk->panels[PANEL_diff]);
        struct error error;
        file_dialog_close();
        if (!compares)
            begin_opening(NULL, window_dropped_file(window), NULL);
        else if (!inspector_compare_with_file(application.current, window_dropped_file(window),
                                              true, &error))
            inspector_say(application.current, error.text);
    } else if (file_dialog_is_open()) {
        if (key == SDLK_ESCAPE || key == KEY_LEFT_FIELD)
            file_dialog_close();
    } else if (report_dialog_is_open()) {
        report_dialog_handle_key(application.current, key);
    } else if (application.current && key == KEY_LEFT_FIELD) {
        application.current->draft.is_open = false;
    } else if (application.current &&
               (!inspector_has_only_times(application.current) || key == (KEY_CONTROL | 'o') ||
                key == (KEY_CONTROL | 'q') || key == (KEY_CONTROL | 'c'))) {
        keys_handle(application.desk, key);
    }
}

bool application_run(struct inspector *inspector, const struct worker_options *options,
                     float scale) {
    preferences_load();
    struct point size = {preferences_number("width", 0, 0, MAX_WINDOW_SIDE),
                         preferences_number("height", 0, 0, MAX_WINDOW_SIDE)};
    struct window *window = window_create(window_title(inspector).text, scale, size);
    bool had_window = window;
    application.options = *options;
    application.options.errors = memfd_create("errors", MFD_CLOEXEC);
    adopt(inspector);
    while (window) {
        /* Every key moves the selection, but only the last place is fetched and drawn. */
        for (int key; (key = window_next_key(window));)
            handle_key(window, key);
        if (window_is_closed(window))
            break;
        window_begin(window);
        draw();
        window_end(window);
        window_set_title(window, window_title(application.current).text);
    }
    /* First, because their images are textures of the window's context. */
    inspector_destroy(application.next);
    adopt(NULL);
    /* Only a size that the user gave it: a small screen must not shrink it on the next, larger one.
     */
    if (window && window_was_resized(window, &size)) {
        preferences_set_number("width", size.x);
        preferences_set_number("height", size.y);
    }
    if (window)
        preferences_save();
    window_destroy(window);
    return had_window;
}
