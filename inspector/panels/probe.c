/* A shader's variables at a line, for a pixel or a vertex, or one of them over the whole draw. */
#include "inspector/panels/probe.h"
#include "inspector/model/image.h"
#include "inspector/panels/source_view.h"
#include <limits.h>
#include <math.h>
#include <string.h>

enum mode {
    MODE_PIXEL,
    MODE_VERTEX,
    MODE_IMAGE,
    MODE_COUNT
};

#define UNCHOSEN (-1)

struct probe {
    enum mode mode;
    struct {
        long long program;
        int line;
    } lines[2]; /* the fragment shader's, the vertex shader's */
    int turn, fragment, vertex, instance;
    char typed[128], variable[128];
    /* What the choices above were made for. */
    struct place place;
    unsigned clicks;
    int shown_line;
    struct reply *last; /* stays, faded, until the next answer has come */
    struct probe_view view;
    struct source_search search;
};

static bool can_probe(const char *stage) {
    return strcmp(stage, "vertex") == 0 || strcmp(stage, "fragment") == 0;
}

int probe_line(const struct panel *panel, const json_t *program, const char *stage) {
    const struct probe *probe = panel->state;
    int which = *stage == 'v';
    return can_probe(stage) && probe->lines[which].program == field_integer(program, "name")
               ? probe->lines[which].line
               : 0;
}

static void set_mode(struct probe *probe, enum mode mode) {
    /* The list is for finding a variable, so it must not stay narrowed to the image's. */
    if (mode != probe->mode && mode != MODE_IMAGE)
        *probe->typed = *probe->variable = '\0';
    probe->mode = mode;
    reply_replace(&probe->last, NULL);
}

void probe_choose_line(struct panel *panel, const json_t *program, const char *stage, int line) {
    struct probe *probe = panel->state;
    bool is_vertex = *stage == 'v';
    if (!can_probe(stage))
        return;
    if (is_vertex != (probe->mode == MODE_VERTEX))
        set_mode(probe, is_vertex ? MODE_VERTEX : MODE_PIXEL);
    probe->lines[is_vertex].program = field_integer(program, "name");
    probe->lines[is_vertex].line = line;
    probe->turn = 0;
}

static void draw_subject(struct probe *probe, const struct inspector *inspector, struct rect *line,
                         const json_t *answer) {
    long long fragments = field_integer(answer, "fragments"),
              instances = field_integer(answer, "instances");
    if (probe->mode == MODE_VERTEX) {
        panel_choose_number(
            line, "vertex",
            probe->vertex == UNCHOSEN ? field_integer(answer, "vertex") : probe->vertex,
            answer ? field_integer(answer, "last_vertex") : INT_MAX, &probe->vertex);
        if (instances > 1 || probe->instance)
            panel_choose_number(line, "instance", probe->instance, instances - 1, &probe->instance);
    } else if (probe->mode == MODE_PIXEL && inspector->pixel.clicks) {
        widget_label_left(line, FONT_SMALL, COLOR_TEXT,
                          phrase_format("%d, %d", inspector->pixel.x, inspector->pixel.y).text);
        if (fragments > 1 || probe->fragment != UNCHOSEN)
            panel_choose_number(line, "fragment",
                                probe->fragment == UNCHOSEN ? field_integer(answer, "fragment")
                                                            : probe->fragment,
                                fragments - 1, &probe->fragment);
        if (fragments > 1)
            widget_label_left(line, FONT_SMALL, COLOR_FAINT,
                              phrase_format("%lld here", fragments).text);
    }
}

static void draw_tools(struct probe *probe, const struct inspector *inspector, struct rect line,
                       const json_t *answer) {
    static const char *const names[MODE_COUNT] = {"Pixel", "Vertex", "Image"};
    for (int mode = 0; mode < MODE_COUNT; mode++) {
        if (widget_button_left(&line, "mode", mode, names[mode], mode == (int)probe->mode)) {
            set_mode(probe, mode);
            answer = NULL;
        }
    }
    cut_left(&line, GAP);
    draw_subject(probe, inspector, &line, answer);
    struct rect field = cut_right(&line, fminf(line.width, 240));
    enum ui_edit edit = ui_text_field("variable", field, probe->typed, sizeof probe->typed,
                                      "Variable or expression");
    if (edit == UI_ENTERED || !*probe->typed)
        memcpy(probe->variable, probe->typed, sizeof probe->variable);
}

static struct request make_request(struct probe *probe, const struct inspector *inspector,
                                   int line) {
    bool is_image = probe->mode == MODE_IMAGE;
    struct request request = inspector_request(inspector, is_image ? "probe_image" : "probe",
                                               inspector->place, is_image ? &image_digest : NULL);
    request_add(&request, "{s:i,s:s*}", "turn", probe->turn, "variable",
                *probe->variable ? probe->variable : NULL);
    if (line)
        request_add(&request, "{s:i}", "line", line);
    if (probe->mode == MODE_VERTEX)
        request_add(&request, "{s:i}", "instance", probe->instance);
    if (probe->mode == MODE_VERTEX && probe->vertex != UNCHOSEN)
        request_add(&request, "{s:i}", "vertex", probe->vertex);
    if (probe->mode == MODE_PIXEL)
        request_add(&request, "{s:i,s:i}", "x", inspector->pixel.x, "y", inspector->pixel.y);
    if (probe->mode == MODE_PIXEL && probe->fragment != UNCHOSEN)
        request_add(&request, "{s:i}", "fragment", probe->fragment);
    request.lane = LANE_EXPLAINING;
    request.activity = "Probing the shader";
    return request;
}

static void draw_runs(struct probe *probe, struct rect line, const json_t *answer) {
    long long runs = field_integer(answer, "runs");
    struct phrase text = phrase_format("%s line %lld: ",
                                       field_is(answer, "moment", "after")     ? "After"
                                       : field_is(answer, "moment", "before")  ? "Before"
                                       : field_is(answer, "moment", "leaving") ? "At"
                                                                               : "Inside",
                                       field_integer(answer, "line"));
    if (runs > 1)
        phrase_append(&text, "%s%lld runs", probe->mode == MODE_IMAGE ? "up to " : "", runs);
    else
        phrase_append(&text, runs ? "ran once" : "never reached");
    widget_label_left(&line, FONT_SMALL, runs > probe->turn ? COLOR_GOOD : COLOR_WARNING,
                      text.text);
    if (runs > 1 || probe->turn)
        panel_choose_number(&line, "turn", probe->turn, runs - 1, &probe->turn);
}

static void draw_answer(struct probe *probe, struct inspector *inspector, struct rect area,
                        int line) {
    if (probe->mode == MODE_IMAGE ? !*probe->variable
                                  : probe->mode == MODE_PIXEL && !inspector->pixel.clicks) {
        widget_message(area, COLOR_FAINT,
                       probe->mode == MODE_IMAGE
                           ? "Type a variable above and press Enter, or click one under Pixel."
                           : "Click a pixel in the picture, and a line here.");
        return;
    }
    struct request request = make_request(probe, inspector, line);
    struct reply *reply = store_ask(inspector->store, &request);
    if (reply)
        reply_replace(&probe->last, reply);
    if (!probe->last || !probe->last->result) {
        panel_ask(inspector, &request, area);
        return;
    }
    ui_set_opacity(reply ? 1 : STALE_OPACITY);
    draw_runs(probe, rect_inset(cut_top(&area, ROW_HEIGHT + GAP), PADDING, 0), probe->last->result);
    if (probe->mode == MODE_IMAGE) {
        probe_draw_image(&probe->view, inspector, probe->last, area);
        return;
    }
    const char *clicked = probe_draw_values(probe->last->result, area);
    if (clicked) {
        snprintf(probe->typed, sizeof probe->typed, "%s", clicked);
        memcpy(probe->variable, probe->typed, sizeof probe->variable);
        set_mode(probe, MODE_IMAGE);
    }
}

static void follow_selection(struct probe *probe, const struct inspector *inspector) {
    bool has_moved = place_compare(probe->place, inspector->place) != 0;
    if (has_moved || probe->clicks != inspector->pixel.clicks)
        probe->fragment = UNCHOSEN;
    if (has_moved) {
        probe->vertex = UNCHOSEN;
        probe->instance = 0;
    }
    probe->place = inspector->place;
    probe->clicks = inspector->pixel.clicks;
}

static void draw(struct panel *panel) {
    struct inspector *inspector = panel->inspector;
    struct probe *probe = panel->state;
    const json_t *state = panel_program_state(panel), *program = NULL;
    if (!state)
        return;
    if (inspector->call != NO_CALL || !field_is(state, "kind", "draw")) {
        widget_message(panel->body, COLOR_FAINT,
                       "Select a draw to probe its vertex or fragment shader.");
        return;
    }
    follow_selection(probe, inspector);
    draw_tools(probe, inspector, panel_toolbar(panel), reply_result(probe->last));
    const char *stage = probe->mode == MODE_VERTEX ? "vertex" : "fragment";
    const json_t *shader = shader_choose(json_object_get(state, "programs"), stage, &program);
    if (!field_is(shader, "stage", stage)) {
        widget_message(panel->body, COLOR_WARNING, "The capture has no source for this shader.");
        return;
    }
    struct source_view view = {shader_running_source(shader),
                               .chosen_line = probe_line(panel, program, stage), .wraps = true,
                               .search = &probe->search};
    if (!view.chosen_line && probe->last)
        view.chosen_line = (int)field_integer(probe->last->result, "line");
    view.sought_line = view.chosen_line != probe->shown_line ? view.chosen_line : 0;
    probe->shown_line = view.chosen_line;
    source_view_draw(&view, cut_left(&panel->body, panel->body.width * 0.52f));
    ui_fill(rect_inset(cut_left(&panel->body, 1), 0, 2), COLOR_BORDER, 0);
    if (view.clicked_line)
        probe_choose_line(panel, program, stage, view.clicked_line);
    if (!inspector->state.is_loading)
        draw_answer(probe, inspector, panel->body, probe_line(panel, program, stage));
}

static void search(struct panel *panel, int key) {
    struct probe *probe = panel->state;
    source_search_take_key(&probe->search, key);
}

static void init(void *state) {
    *(struct probe *)state =
        (struct probe){.fragment = UNCHOSEN, .vertex = UNCHOSEN, .view.is_fitted = true};
}

static void finish(void *state) {
    struct probe *probe = state;
    reply_release(probe->last);
}

const struct panel_type probe_panel = {
    "Probe",          DOCK_BOTTOM,     'g', draw, sizeof(struct probe), .init = init,
    .finish = finish, .search = search};
