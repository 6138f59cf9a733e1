/* Steps through one invocation of a shader, forwards and backwards. */
#include "inspector/panels/debugger.h"
#include "inspector/model/preferences.h"
#include "inspector/panels/debugger_parts.h"
#include "inspector/panels/source_view.h"
#include <math.h>

#define SIDE_SHARE 0.34f
#define STACK_SHARE 0.36f
#define TABLE_SHARE 0.28f

static void enlarge(struct panel *panel) {
    struct debugger *debugger = panel->state;
    debugger->returns_large = false;
    panel_raise(panel);
    panel->desk->has_large = true;
    panel->desk->large = panel->type->dock;
    ui_wake_after(0);
}

void debugger_start(struct desk *desk, json_t *step, int line) {
    struct panel *panel = desk->panels[PANEL_debugger];
    struct debugger *debugger = panel->state;
    struct place place = {inspector_find_frame(desk->inspector, field_integer(step, "frame")),
                          (int)field_integer(step, "draw")};
    if (place.frame < 0 || !step) {
        json_decref(step);
        return;
    }
    json_object_del(step, "frame");
    json_object_del(step, "draw");
    debugging_start(&debugger->debugging, place, step);
    debugger->debugging.sought_line = line;
    inspector_select(desk->inspector, place);
    enlarge(panel);
}

void debugger_start_at_finding(struct desk *desk, const json_t *finding) {
    struct debugger *debugger = desk->panels[PANEL_debugger]->state;
    debugger_start(desk, json_deep_copy(json_object_get(finding, "step")),
                   (int)field_integer(finding, "line"));
    debugger->debugging.seeks_not_finite = strstr(field_or_empty(finding, "code"), "nan");
}

void debugger_start_selected(struct desk *desk, const char *stage) {
    struct inspector *inspector = desk->inspector;
    const json_t *state = inspector_state(inspector), *program;
    bool is_dispatch = field_is(state, "kind", "dispatch");
    if (!json_is_integer(json_object_get(state, "draw")) ||
        !(is_dispatch || field_is(state, "kind", "draw"))) {
        inspector_say(inspector, "Select a draw or a dispatch to step through its shader.");
        return;
    }
    if (!stage)
        stage = is_dispatch ? "compute"
                            : field_or_empty(shader_choose(json_object_get(state, "programs"),
                                                           "fragment", &program),
                                             "stage");
    if (!*stage) {
        inspector_say(inspector, "This draw has no GLSL shader to step through.");
        return;
    }
    json_t *step = json_pack("{s:O,s:O,s:s}", "frame", json_object_get(state, "frame"), "draw",
                             json_object_get(state, "draw"), "stage", stage);
    if (strcmp(stage, "fragment") == 0 && inspector->pixel.clicks)
        json_object_update_new(
            step, json_pack("{s:i,s:i}", "x", inspector->pixel.x, "y", inspector->pixel.y));
    debugger_start(desk, step, 0);
}

static void set_breakpoint(struct debugger *debugger, bool has_condition) {
    struct debugging *debugging = &debugger->debugging;
    int line = debugger->cursor_line ? debugger->cursor_line
                                     : step_line(debugger_steps(debugger), debugging->now);
    if (!has_condition || !debugging_breakpoint(debugging, line))
        debugging_toggle_breakpoint(debugging, line);
    debugger->conditioned_line = has_condition ? line : 0;
}

static void run_key(struct panel *panel, int key) {
    struct debugger *debugger = panel->state;
    struct debugging *debugging = &debugger->debugging;
    bool has_shift = key & KEY_SHIFT, has_control = key & KEY_CONTROL;
    key &= ~(KEY_SHIFT | KEY_CONTROL);
    bool is_elsewhere =
        !panel_is_in_front(panel) && place_compare(debugging->place, panel->inspector->place) != 0;
    if (key == SDLK_BACKSPACE && !panel_is_in_front(panel))
        return;
    if (!debugging->invocation || is_elsewhere) {
        debugger_start_selected(panel->desk, NULL);
        return;
    }
    panel_raise(panel);
    if (!debugging_log(debugging) || debugging->is_loading)
        return;
    if (key == SDLK_F5 && has_control)
        debugging_go(debugging, 0);
    else if (key == SDLK_F5)
        debugging_move(debugging, STEP_RUN, has_shift);
    else if (key == SDLK_F10 && has_control)
        debugging_run_to_line(debugging, debugger->cursor_line);
    else if (key == SDLK_F10)
        debugging_move(debugging, STEP_OVER, has_shift);
    else if (key == SDLK_F11)
        debugging_move(debugging, has_shift ? STEP_OUT : STEP_INTO, has_control);
    else if (key == SDLK_F8)
        debugging_find_not_finite(debugging);
    else if (key == SDLK_F9)
        set_breakpoint(debugger, has_shift);
    else
        debugging_go(debugging, debugging->earlier);
}

static void draw_buttons(struct panel *panel, struct rect *line, const json_t *answer) {
    static const struct {
        const char *name, *help;
        int key;
        bool ends_group;
    } buttons[] = {
        {"Run back", "Run backwards to a breakpoint (Shift+F5)", KEY_SHIFT | SDLK_F5, false},
        {"Back", "Step back (Shift+F10)", KEY_SHIFT | SDLK_F10, true},
        {"Over", "Step over (F10)", SDLK_F10, false},
        {"Into", "Step into (F11)", SDLK_F11, false},
        {"Out", "Step out (Shift+F11)", KEY_SHIFT | SDLK_F11, false},
        {"Run", "Run to a breakpoint (F5)", SDLK_F5, true},
        {"To cursor", "Run to the line that you clicked (Ctrl+F10)", KEY_CONTROL | SDLK_F10, false},
        {"First NaN", "Go to the first NaN or infinity (F8)", SDLK_F8, true}};
    for (int i = 0; i < (int)COUNT_OF(buttons); i++) {
        struct rect area = *line;
        bool is_lit = buttons[i].key == SDLK_F8 &&
                      json_is_integer(json_object_get(answer, "first_not_finite"));
        if (widget_button_left(line, "move", i, buttons[i].name, is_lit))
            run_key(panel, buttons[i].key);
        if (ui_is_hovered(cut_left(&area, area.width - line->width)))
            ui_tooltip(buttons[i].help);
        cut_left(line, buttons[i].ends_group ? GAP : 0);
    }
}

static void draw_slider(struct debugging *debugging, struct rect line, size_t last) {
    struct rect label = cut_right(
        &line, text_width(FONT_SMALL, phrase_format("step %zu0 of %zu", last, last).text));
    struct rect track = rect_inset(line, PADDING, 0);
    struct touch touch = ui_touch("position", 0, track);
    if (touch.is_clicked || touch.drag.x != 0) {
        size_t start = touch.is_clicked ? debugging->now : debugging->earlier;
        double share = fmax(0, fmin(1, (touch.pointer.x - track.x) / track.width));
        debugging_go(debugging, (size_t)llround(share * (double)last));
        debugging->earlier = start;
    }
    float share = last ? (float)debugging->now / (float)last : 1;
    widget_meter(rect_centered(track, track.width, 4), share, COLOR_RAISED, COLOR_SELECTION);
    widget_dot((struct rect){track.x + share * track.width, track.y, 0, track.height},
               touch.is_hovered || touch.is_held ? COLOR_TEXT : COLOR_ACCENT);
    widget_label_right(&label, FONT_SMALL, COLOR_MUTED,
                       phrase_format("step %zu of %zu", debugging->now, last).text);
}

/* Cuts a part off the right or the bottom, with a line before it that can be dragged. */
static struct rect cut_part(struct rect *area, const char *name, float share, bool is_column) {
    struct rect whole = *area, (*cut)(struct rect *, float) = is_column ? cut_right : cut_bottom;
    float length = is_column ? whole.width : whole.height;
    struct rect part = cut(area, roundf(length * preferences_number(name, share, 0.1f, 0.9f))),
                gap = cut(area, 5);
    struct touch touch = ui_touch(name, 0, gap);
    bool is_lit = touch.is_hovered || touch.is_held;
    if (is_lit)
        ui_set_cursor(is_column ? UI_CURSOR_COLUMNS : UI_CURSOR_ROWS);
    ui_fill(rect_centered(gap, is_column ? 1 : gap.width, is_column ? gap.height : 1),
            is_lit ? COLOR_ACCENT : COLOR_BORDER, 0);
    float along = is_column ? touch.pointer.x - whole.x : touch.pointer.y - whole.y;
    if ((touch.drag.x || touch.drag.y) && length > 0)
        preferences_set_number(name, fmaxf(0.1f, fminf(1 - along / length, 0.9f)));
    return part;
}

/* Cuts them off the bottom, if the log has any. */
static void draw_tables(struct panel *panel, struct rect *area) {
    static const char *const names[TABLE_COUNT] = {"Loop", "Workgroup", "Shared memory"};
    struct debugger *debugger = panel->state;
    const struct debug_log *log = debugging_log(&debugger->debugging);
    const bool exists[TABLE_COUNT] = {json_array_size(json_object_get(log->steps.answer, "loops")),
                                      field_is(log->steps.answer, "stage", "compute"),
                                      log->barriers.size};
    for (int i = TABLE_COUNT, wanted = debugger->table; !exists[wanted] && i--;)
        debugger->table = exists[i] ? (enum debugger_table)i : debugger->table;
    if (!exists[debugger->table])
        return;
    struct rect body = debugger->hides_table
                           ? cut_bottom(area, BAR_HEIGHT - 4)
                           : cut_part(area, "debugger_table_share", TABLE_SHARE, false),
                bar = rect_inset(cut_top(&body, BAR_HEIGHT - 4), PADDING, 0);
    for (int i = 0; i < TABLE_COUNT; i++) {
        bool is_shown = i == (int)debugger->table && !debugger->hides_table;
        if (exists[i] && widget_button_left(&bar, "table", i, names[i], is_shown)) {
            debugger->hides_table = is_shown;
            debugger->table = (enum debugger_table)i;
        }
    }
    cut_left(&bar, PADDING);
    if (debugger->hides_table || body.height <= 0)
        return;
    if (debugger->table == TABLE_LOOP)
        debugger_draw_loop(debugger, bar, body);
    else if (debugger->table == TABLE_WORKGROUP)
        debugger_draw_workgroup(panel, bar, body);
    else
        debugger_draw_shared(debugger, bar, body);
}

static void draw_log(struct panel *panel, struct rect area) {
    struct debugger *debugger = panel->state;
    debugger_draw_doubts(&debugger->debugging, &area);
    ui_fill(cut_top(&area, 1), COLOR_BORDER, 0);
    struct rect side = cut_part(&area, "debugger_side_share", SIDE_SHARE, true),
                stack = cut_part(&side, "debugger_stack_share", STACK_SHARE, false);
    draw_tables(panel, &area);
    debugger_draw_source(debugger, area);
    debugger_draw_variables(debugger, rect_inset(side, 0, GAP / 2));
    debugger_draw_stack(panel, rect_inset(stack, 0, GAP / 2));
}

static void draw(struct panel *panel) {
    struct inspector *inspector = panel->inspector;
    struct debugger *debugger = panel->state;
    struct debugging *debugging = &debugger->debugging;
    if (debugger->returns_large)
        enlarge(panel);
    if ((!debugging->invocation || place_compare(debugging->place, inspector->place) != 0) &&
        inspector->place.draw != NO_DRAW &&
        widget_button_right(&panel->bar, "debug",
                            phrase_format("Debug draw %d", inspector->place.draw).text, false))
        debugger_start_selected(panel->desk, NULL);
    if (!debugging->invocation) {
        widget_message(panel->body, COLOR_FAINT,
                       "Click Debug beside a fragment in the Pixel panel, a vertex in Mesh, a "
                       "dispatch in State, or a finding. F11 starts on the selected draw.");
        return;
    }
    widget_label(panel->bar, FONT_BOLD, COLOR_TEXT,
                 phrase_format("Frame %lld, draw %d",
                               inspector->frames[debugging->place.frame].number,
                               debugging->place.draw)
                     .text);
    struct rect subject = panel_toolbar(panel);
    if (debugger_draw_subject(panel, &subject))
        debugging_update(debugging, inspector);
    const struct debug_log *log = debugging_log(debugging);
    if (!log || !debugging->is_same_shader) {
        bool has_failed = !debugging->is_loading && !log;
        widget_message(panel->body, has_failed ? COLOR_WARNING : COLOR_FAINT,
                       has_failed ? phrase_sentence(debugging->reply->error).text
                                  : "Running the shader…");
        return;
    }
    struct rect tools = panel_toolbar(panel);
    draw_buttons(panel, &tools, log->steps.answer);
    draw_slider(debugging, tools, log->steps.count - 1);
    const char *news = debugging->is_loading ? "Running the shader…" : debugging->news.text;
    widget_label_or_tip(
        cut_right(&subject, text_width(FONT_TEXT, news)), FONT_TEXT,
        debugging->is_news_bad || debugging->is_loading ? COLOR_WARNING : COLOR_GOOD, news);
    ui_set_opacity(debugging->is_loading ? STALE_OPACITY : 1);
    draw_log(panel, panel->body);
}

static void search(struct panel *panel, int key) {
    struct debugger *debugger = panel->state;
    source_search_take_key(&debugger->search, key);
}

static void finish(void *state) {
    struct debugger *debugger = state;
    debugging_finish(&debugger->debugging);
    json_decref(debugger->opened);
    json_decref(debugger->loop.rows);
    json_decref(debugger->grids.cells);
    reply_release(debugger->loop.log);
    reply_release(debugger->grids.across);
}

static const struct shortcut shortcuts[] = {
    {SDLK_F10, "In a shader, step over; or backwards", run_key},
    {KEY_SHIFT | SDLK_F10, NULL, run_key},
    {SDLK_F11, "Step into a function; or out of it", run_key},
    {KEY_SHIFT | SDLK_F11, NULL, run_key},
    {KEY_CONTROL | SDLK_F11, "Step into a function backwards", run_key},
    {KEY_CONTROL | KEY_SHIFT | SDLK_F11, "Step out of it backwards", run_key},
    {SDLK_F5, "Run to a breakpoint; or backwards", run_key},
    {KEY_SHIFT | SDLK_F5, NULL, run_key},
    {KEY_CONTROL | SDLK_F10, "Run to the cursor; go to the start", run_key},
    {KEY_CONTROL | SDLK_F5, NULL, run_key},
    {SDLK_F9, "Set or clear a breakpoint; give it a condition", run_key},
    {KEY_SHIFT | SDLK_F9, NULL, run_key},
    {SDLK_F8, "The first NaN or infinity; the step you came from", run_key},
    {SDLK_BACKSPACE, NULL, run_key},
    {0},
};

const struct panel_type debugger_panel = {"Debugger",
                                          DOCK_MAIN,
                                          KEY_SHIFT | 'g',
                                          draw,
                                          sizeof(struct debugger),
                                          .finish = finish,
                                          .shortcuts = shortcuts,
                                          .search = search};
