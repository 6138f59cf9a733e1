/* The source of the draw's shaders, and the ways to edit it. */
#include "inspector/panels/probe.h"
#include "inspector/panels/shader_editor.h"
#include "inspector/panels/source_view.h"
#include "inspector/ui/file_dialog.h"
#include <string.h>

static char preferred_stage[16] = "fragment";
static bool shows_fixed;
static int shown_error_line;

/* The shader that a file is being chosen for. */
static struct shader_name asked_name;
static json_t *asked_source;

/* An edit's, also one with errors. */
static json_t *latest_source(const json_t *shader) {
    const json_t *edit = json_object_get(shader, "edit");
    return json_object_get(json_is_object(edit) ? edit : shader, "source");
}

static bool take_file(void *inspector, const char *path, struct error *error) {
    return shader_files_watch(inspector, &asked_name, path, asked_source, error);
}

static void ask_for_file(struct inspector *inspector, const json_t *state, const json_t *program,
                         const json_t *shader) {
    const char *stage = field_or_empty(shader, "stage");
    const char *ending = *stage == 'e' ? "tese" : strcmp(stage, "control") == 0 ? "tesc" : stage;
    asked_name = shader_name_of(state, shader);
    json_decref(asked_source);
    asked_source = json_incref(latest_source(shader));
    file_dialog_ask(&(struct file_question){
        "Watch a file: a new one starts with this shader, and one that exists replaces it",
        phrase_format("program-%lld.%.4s", field_integer(program, "name"), ending).text,
        .take = take_file, .context = inspector, .verb = "Watch"});
}

static void start_editing(struct inspector *inspector, int key) {
    const json_t *state = inspector_state(inspector), *program = NULL,
                 *shader =
                     shader_choose(json_object_get(state, "programs"), preferred_stage, &program);
    struct shader_name name = shader_name_of(state, shader);
    panel_raise(&shaders_panel);
    if (shader_editor_is_open())
        shader_editor_finish(inspector);
    else if (!shader || !state_uses_program(state))
        inspector_say(inspector, "Select a draw with a shader to edit.");
    else if (key & KEY_SHIFT)
        ask_for_file(inspector, state, program, shader);
    else if (!shader_editor_open(&name,
                                 phrase_format("Editing the %s shader of %s", name.stage,
                                               phrase_object("program", program).text)
                                     .text,
                                 latest_source(shader)))
        inspector_say(inspector,
                      "This shader is too long to edit here. Try jgfx replay --replace-shader.");
}

static void apply(struct inspector *inspector, int key) {
    (void)key;
    shader_editor_apply(inspector);
}

static void draw_tabs(struct rect *line, const json_t *programs, const json_t *chosen) {
    const json_t *program;
    size_t index;
    int count = 0;
    json_array_foreach(programs, index, program) {
        const json_t *shaders = json_object_get(program, "shaders");
        for (size_t i = 0; i < json_array_size(shaders); i++) {
            const json_t *shader = json_array_get(shaders, i);
            const char *stage = field_or_empty(shader, "stage");
            if (widget_button_left(line, "stage", count++, stage, shader == chosen))
                snprintf(preferred_stage, sizeof preferred_stage, "%s", stage);
        }
    }
}

/* A strip that says that the shader was fixed, and picks which text to show. */
static const json_t *choose_source(struct rect *body, const json_t *shader) {
    const json_t *fixed = json_object_get(shader, "fixed_source");
    if (json_is_string(fixed)) {
        struct rect line = rect_inset(cut_top(body, BAR_HEIGHT), PADDING, 0);
        if (widget_button_left(&line, "source", 0, "As written", !shows_fixed))
            shows_fixed = false;
        if (widget_button_left(&line, "source", 1, "As replayed", shows_fixed))
            shows_fixed = true;
        cut_left(&line, GAP);
        widget_label(line, FONT_SMALL, COLOR_WARNING,
                     "Fixed for this driver. The notices say what changed.");
    }
    return json_is_string(fixed) && shows_fixed ? fixed : latest_source(shader);
}

static void draw_edit_buttons(struct inspector *inspector, struct rect *line, struct rect *body,
                              const json_t *state, const json_t *shader) {
    struct shader_name name = shader_name_of(state, shader);
    const char *problem, *path = shader_files_path(&name, &problem);
    if (widget_button_right(line, "edit", "Edit", false))
        start_editing(inspector, 0);
    if (!path && widget_button_right(line, "watch", "Watch a file…", false))
        start_editing(inspector, KEY_SHIFT);
    if (json_is_object(json_object_get(shader, "edit")) &&
        widget_button_right(line, "revert", "Revert", false)) {
        shader_files_stop(&name);
        shader_edits_set(inspector, &name, NULL);
    }
    if (!path)
        return;
    struct rect note = rect_inset(cut_top(body, ROW_HEIGHT), PADDING, 0);
    if (widget_link_right(&note, "stop", 0, "Stop watching"))
        shader_files_stop(&name);
    widget_offer_copy(note, path);
    widget_label(note, FONT_SMALL, *problem ? COLOR_BAD : COLOR_MUTED,
                 *problem ? problem : phrase_format("Watching %s", path).text);
}

static void draw_shader(struct inspector *inspector, struct panel *panel, const json_t *state,
                        const json_t *program, const json_t *shader) {
    const json_t *edit = json_object_get(shader, "edit");
    const char *stage = field_or_empty(shader, "stage");
    struct source_view view = {.errors = json_object_get(edit, "errors")};
    int chosen = probe_line(program, stage);
    struct rect line = panel_toolbar(panel);
    draw_tabs(&line, json_object_get(state, "programs"), shader);
    draw_edit_buttons(inspector, &line, &panel->body, state, shader);
    if (chosen &&
        widget_button_right(&line, "probe", phrase_format("Probe line %d", chosen).text, false))
        panel_raise(&probe_panel);
    cut_left(&line, GAP);
    widget_label(line, FONT_SMALL, COLOR_FAINT, phrase_object("program", program).text);
    shader_outcome_draw(inspector, &panel->body, edit);
    view.source =
        json_array_size(view.errors) ? latest_source(shader) : choose_source(&panel->body, shader);
    int error_line = (int)field_integer(json_array_get(view.errors, 0), "line");
    view.sought_line = error_line != shown_error_line ? error_line : 0;
    shown_error_line = error_line;
    /* The probe counts lines in the text that runs, as it was written. */
    bool is_probed = view.source == shader_running_source(shader);
    view.chosen_line = is_probed ? chosen : 0;
    source_view_draw(&view, panel->body);
    if (is_probed && view.clicked_line)
        probe_choose_line(program, stage, view.clicked_line);
    if (view.is_double_clicked && is_probed && probe_line(program, stage))
        panel_raise(&probe_panel);
}

static void draw(struct inspector *inspector, struct panel *panel) {
    if (shader_editor_is_open()) {
        shader_editor_draw(inspector, panel);
        return;
    }
    const json_t *state = panel_program_state(inspector, panel), *program = NULL,
                 *shader =
                     shader_choose(json_object_get(state, "programs"), preferred_stage, &program);
    if (shader)
        draw_shader(inspector, panel, state, program, shader);
    else if (state)
        widget_message(panel->body, COLOR_WARNING, "The capture has no source for this program.");
}

/* The badge counts the errors in all edits. */
static struct badge update(struct inspector *inspector) {
    shader_outcome_keep_times(inspector);
    shader_files_update(inspector);
    const struct reply *reply = store_edits_reply(inspector->store);
    const json_t *edits = json_object_get(reply ? reply->result : NULL, "shaders"), *edit;
    struct badge badge = {0, COLOR_BAD};
    size_t index;
    json_array_foreach(edits, index, edit) {
        badge.count += (int)json_array_size(json_object_get(edit, "errors"));
    }
    return badge;
}

static void reset(void) {
    shader_editor_close();
    shader_files_stop(NULL);
    shader_outcome_keep_times(NULL);
    json_decref(asked_source);
    asked_source = NULL;
}

static const struct shortcut shortcuts[] = {
    {KEY_CONTROL | 'e', "Edit the shader, or apply and close", start_editing},
    {KEY_CONTROL | SDLK_RETURN, "Apply the edited shader", apply},
    {KEY_CONTROL | KEY_SHIFT | 'e', "Edit the shader in a watched file", start_editing},
    {0},
};

const struct panel_type shaders_panel = {"Shaders", DOCK_BOTTOM, 's',  draw,
                                         update,    shortcuts,   reset};
