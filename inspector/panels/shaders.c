/* The source of the draw's shaders, and the ways to edit it. */
#include "inspector/panels/debugger.h"
#include "inspector/panels/probe.h"
#include "inspector/panels/shader_editor.h"
#include "inspector/panels/source_view.h"
#include "inspector/ui/file_dialog.h"
#include <string.h>

struct shading {
    char preferred_stage[16];
    bool shows_fixed;
    int shown_error_line;
    /* The shader that a file is being chosen for. */
    struct shader_name asked_name;
    json_t *asked_source;
    struct unedited unedited;
    struct source_search search;
    struct editor editor;
};

/* An edit's, also one with errors. */
static json_t *latest_source(const json_t *shader) {
    const json_t *edit = json_object_get(shader, "edit");
    return json_object_get(json_is_object(edit) ? edit : shader, "source");
}

static bool take_file(void *context, const char *path, struct error *error) {
    struct panel *panel = context;
    const struct shading *shading = panel->state;
    return shader_files_watch(panel->inspector, &shading->asked_name, path, shading->asked_source,
                              error);
}

static void ask_for_file(struct panel *panel, const json_t *state, const json_t *program,
                         const json_t *shader) {
    struct shading *shading = panel->state;
    const char *stage = field_or_empty(shader, "stage");
    const char *ending = *stage == 'e' ? "tese" : strcmp(stage, "control") == 0 ? "tesc" : stage;
    shading->asked_name = shader_name_of(state, shader);
    json_decref(shading->asked_source);
    shading->asked_source = json_incref(latest_source(shader));
    file_dialog_ask(&(struct file_question){
        "Watch a file: a new one starts with this shader, and one that exists replaces it",
        phrase_format("program-%lld.%.4s", field_integer(program, "name"), ending).text,
        .take = take_file, .context = panel, .verb = "Watch"});
}

static void start_editing(struct panel *panel, int key) {
    struct inspector *inspector = panel->inspector;
    struct shading *shading = panel->state;
    const json_t *state = inspector_state(inspector), *program = NULL,
                 *shader = shader_choose(json_object_get(state, "programs"),
                                         shading->preferred_stage, &program);
    struct shader_name name = shader_name_of(state, shader);
    panel_raise(panel);
    if (shading->editor.is_open) {
        if (shading->editor.has_changes)
            shader_editor_apply(&shading->editor, inspector);
        shading->editor.is_open = false;
        return;
    }
    if (!shader || !state_uses_program(state))
        inspector_say(inspector, "Select a draw with a shader to edit.");
    else if (key & KEY_SHIFT)
        ask_for_file(panel, state, program, shader);
    else if (!shader_editor_open(&shading->editor, &name,
                                 phrase_format("Editing the %s shader of %s", name.stage,
                                               phrase_object("program", program).text)
                                     .text,
                                 latest_source(shader)))
        inspector_say(inspector,
                      "This shader is too long to edit here. Try jgfx replay --replace-shader.");
}

static void apply(struct panel *panel, int key) {
    struct shading *shading = panel->state;
    (void)key;
    shader_editor_apply(&shading->editor, panel->inspector);
}

static void draw_tabs(struct shading *shading, struct rect *line, const json_t *programs,
                      const json_t *chosen) {
    const json_t *program;
    size_t index;
    int count = 0;
    json_array_foreach(programs, index, program) {
        const json_t *shaders = json_object_get(program, "shaders");
        for (size_t i = 0; i < json_array_size(shaders); i++) {
            const json_t *shader = json_array_get(shaders, i);
            const char *stage = field_or_empty(shader, "stage");
            if (widget_button_left(line, "stage", count++, stage, shader == chosen))
                snprintf(shading->preferred_stage, sizeof shading->preferred_stage, "%s", stage);
        }
    }
}

/* A strip that says that the shader was fixed, and picks which text to show. */
static const json_t *choose_source(struct shading *shading, struct rect *body,
                                   const json_t *shader) {
    const json_t *fixed = json_object_get(shader, "fixed_source");
    if (json_is_string(fixed)) {
        struct rect line = rect_inset(cut_top(body, BAR_HEIGHT), PADDING, 0);
        if (widget_button_left(&line, "source", 0, "As written", !shading->shows_fixed))
            shading->shows_fixed = false;
        if (widget_button_left(&line, "source", 1, "As replayed", shading->shows_fixed))
            shading->shows_fixed = true;
        cut_left(&line, GAP);
        widget_label(line, FONT_SMALL, COLOR_WARNING,
                     "Fixed for this driver. The notices say what changed.");
    }
    return json_is_string(fixed) && shading->shows_fixed ? fixed : latest_source(shader);
}

static void draw_edit_buttons(struct panel *panel, struct rect *line, const json_t *state,
                              const json_t *shader) {
    struct inspector *inspector = panel->inspector;

    struct shader_name name = shader_name_of(state, shader);
    const char *problem, *path = shader_files_path(inspector, &name, &problem);
    if (widget_button_right(line, "edit", "Edit", false))
        start_editing(panel, 0);
    if (!path && widget_button_right(line, "watch", "Watch a file…", false))
        start_editing(panel, KEY_SHIFT);
    if (json_is_object(json_object_get(shader, "edit")) &&
        widget_button_right(line, "revert", "Revert", false)) {
        shader_files_stop(inspector, &name);
        shader_edits_set(inspector, &name, NULL);
    }
    if (!path)
        return;
    struct rect note = rect_inset(cut_top(&panel->body, ROW_HEIGHT), PADDING, 0);
    if (widget_link_right(&note, "stop", 0, "Stop watching"))
        shader_files_stop(inspector, &name);
    widget_offer_copy(note, path);
    widget_label(note, FONT_SMALL, *problem ? COLOR_BAD : COLOR_MUTED,
                 *problem ? problem : phrase_format("Watching %s", path).text);
}

static void draw_shader(struct panel *panel, const json_t *state, const json_t *program,
                        const json_t *shader) {
    struct shading *shading = panel->state;
    struct panel *probe = panel->desk->panels[PANEL_probe];
    const json_t *edit = json_object_get(shader, "edit");
    const char *stage = field_or_empty(shader, "stage");
    struct source_view view = {.errors = json_object_get(edit, "errors"),
                               .search = &shading->search};
    int chosen = probe_line(probe, program, stage);
    struct rect line = panel_toolbar(panel);
    draw_tabs(shading, &line, json_object_get(state, "programs"), shader);
    draw_edit_buttons(panel, &line, state, shader);
    if (widget_button_right(&line, "debug", "Debug", false))
        debugger_start_selected(panel->desk, stage);
    if (chosen &&
        widget_button_right(&line, "probe", phrase_format("Probe line %d", chosen).text, false))
        panel_raise(probe);
    cut_left(&line, GAP);
    widget_label(line, FONT_SMALL, COLOR_FAINT, phrase_object("program", program).text);
    shader_outcome_draw(&shading->unedited, panel, edit);
    view.source = json_array_size(view.errors) ? latest_source(shader)
                                               : choose_source(shading, &panel->body, shader);
    int error_line = (int)field_integer(json_array_get(view.errors, 0), "line");
    view.sought_line = error_line != shading->shown_error_line ? error_line : 0;
    shading->shown_error_line = error_line;
    /* The probe counts lines in the text that runs, as it was written. */
    bool is_probed = view.source == shader_running_source(shader);
    view.chosen_line = is_probed ? chosen : 0;
    source_view_draw(&view, panel->body);
    if (is_probed && view.clicked_line)
        probe_choose_line(probe, program, stage, view.clicked_line);
    if (view.is_double_clicked && is_probed && probe_line(probe, program, stage))
        panel_raise(probe);
}

static void draw(struct panel *panel) {

    struct shading *shading = panel->state;
    if (shading->editor.is_open) {
        shader_editor_draw(&shading->editor, &shading->unedited, &shading->search, panel);
        return;
    }
    const json_t *state = panel_program_state(panel), *program = NULL,
                 *shader = shader_choose(json_object_get(state, "programs"),
                                         shading->preferred_stage, &program);
    if (shader)
        draw_shader(panel, state, program, shader);
    else if (state)
        widget_message(panel->body, COLOR_WARNING, "The capture has no source for this program.");
}

/* The badge counts the errors in all edits. */
static struct badge update(struct panel *panel) {
    struct inspector *inspector = panel->inspector;
    struct shading *shading = panel->state;
    struct reply *profile = inspector_frame(inspector)->profile;
    if (profile && !edits_current(inspector)) {
        reply_replace(&shading->unedited.profile, profile);
        shading->unedited.frame = inspector->place.frame;
    }
    const struct reply *reply = store_edits_reply(inspector->store);
    const json_t *edit;
    struct badge badge = {0, COLOR_BAD};
    FOR_EACH (edit, reply_result(reply), "shaders") {
        badge.count += (int)json_array_size(json_object_get(edit, "errors"));
    }
    return badge;
}

static void search(struct panel *panel, int key) {
    struct shading *shading = panel->state;
    source_search_take_key(&shading->search, key);
}

static void init(void *state) {
    struct shading *shading = state;
    snprintf(shading->preferred_stage, sizeof shading->preferred_stage, "fragment");
}

static void finish(void *state) {
    struct shading *shading = state;
    reply_release(shading->unedited.profile);
    json_decref(shading->asked_source);
}

static const struct shortcut shortcuts[] = {
    {KEY_CONTROL | 'e', "Edit the shader, or apply and close", start_editing},
    {KEY_CONTROL | SDLK_RETURN, "Apply the edited shader", apply},
    {KEY_CONTROL | KEY_SHIFT | 'e', "Edit the shader in a watched file", start_editing},
    {0},
};

const struct panel_type shaders_panel = {"Shaders",
                                         DOCK_BOTTOM,
                                         's',
                                         draw,
                                         sizeof(struct shading),
                                         .init = init,
                                         .finish = finish,
                                         .update = update,
                                         .shortcuts = shortcuts,
                                         .search = search};
