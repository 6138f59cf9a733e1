/* The selected draw's vertices, before or after the vertex shader: in space, and as a table. */
#include "inspector/panels/debugger.h"
#include "inspector/panels/mesh_view.h"
#include "inspector/panels/value_table.h"
#include "inspector/model/preferences.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define VIEW_SHARE 0.6f
#define LEGEND_HEIGHT 17.0f
#define MAX_INPUTS 32

enum side {
    SIDE_GENERATED,
    SIDE_AFTER,
    SIDE_BEFORE,
    SIDE_COUNT
};

struct mesh {
    enum side wanted, side; /* where nothing is generated, the first gives way to SIDE_AFTER */
    bool is_wire;
    bool is_fixed;          /* as the latest answer said of its draw */
    struct phrase position; /* the input that the user chose to see, if the draw has it */
    struct mesh_view views[SIDE_COUNT];
    struct value_table table;
};

static bool has_later_stages(const struct inspector *inspector) {
    const json_t *program, *shader;
    FOR_EACH (program, reply_result(inspector->state.reply), "programs") {
        FOR_EACH (shader, program, "shaders") {
            if (field_is(shader, "stage", "geometry") || field_is(shader, "stage", "evaluation"))
                return true;
        }
    }
    return false;
}

static enum side side_of(const struct mesh *mesh, const struct inspector *inspector) {
    return mesh->wanted == SIDE_GENERATED && !has_later_stages(inspector) ? SIDE_AFTER
                                                                          : mesh->wanted;
}

/* On the lane for slow questions, since each runs the draw again. */
static struct request request_for(struct mesh *mesh, const struct inspector *inspector,
                                  const char *query, const struct digest *digest) {
    struct request request = inspector_request_at(inspector, query, inspector->place, digest);
    request_add(&request, "{s:s}", "side",
                (const char *[]){"generated", "after", "before"}[mesh->side]);
    request.lane = LANE_EXPLAINING;
    request.activity = "Reading the vertices";
    return request;
}

static struct request shape_request(struct mesh *mesh, const struct inspector *inspector,
                                    const json_t *columns) {
    struct request request = request_for(mesh, inspector, "mesh_shape", &shape_digest);
    for (size_t i = 0; mesh->side == SIDE_BEFORE && i < json_array_size(columns); i++) {
        if (field_is(json_array_get(columns, i), "name", mesh->position.text))
            request_add(&request, "{s:s}", "position", mesh->position.text);
    }
    return request;
}

static void draw_position_choice(struct mesh *mesh, struct rect *bar, const json_t *columns,
                                 const json_t *shape) {
    const char *names[MAX_INPUTS];
    int count = 0, chosen = 0;
    for (; count < MAX_INPUTS && (size_t)count < json_array_size(columns); count++) {
        names[count] = field_or_empty(json_array_get(columns, (size_t)count), "name");
        if (field_is(json_object_get(shape, "position"), "name", names[count]))
            chosen = count;
    }
    struct rect area = count ? cut_left(bar, choice_width(names[chosen])) : (struct rect){0};
    if (count && widget_choice(area, "position", names, count, &chosen, false))
        mesh->position = phrase_format("%s", names[chosen]);
    else if (ui_is_hovered(area))
        ui_tooltip("The attribute that the view takes for the position");
}

static void draw_view_buttons(struct mesh *mesh, struct rect *bar, const struct shape *shape) {
    struct mesh_view *view = &mesh->views[mesh->side];
    if (widget_button_right(bar, "fit", "Fit", false))
        mesh_view_frame(view, FRAMING_MESH);
    if (shape->has_frustum && widget_button_right(bar, "frustum", "Fit frustum", false))
        mesh_view_frame(view, FRAMING_ALL);
    cut_right(bar, GAP);
    if (shape->corner_count == 3 && widget_button_right(bar, "wire", "Wire", mesh->is_wire))
        mesh->is_wire = !mesh->is_wire;
}

/* Takes a line off `area`, with a swatch unless that is 0. */
static void draw_legend_line(struct rect *area, uint32_t swatch, uint32_t color, const char *text) {
    struct rect line = cut_top(area, LEGEND_HEIGHT);
    line = cut_left(&line, text_width(FONT_SMALL, text) + 2 * GAP + (swatch ? 14 : 0));
    ui_fill(line, COLOR_WITH_ALPHA(COLOR_WELL, 200), 0);
    cut_left(&line, GAP);
    if (swatch)
        ui_fill(rect_centered(cut_left(&line, 8), 8, 8), swatch, 2);
    cut_left(&line, swatch ? GAP : 0);
    widget_label(line, FONT_SMALL, color, text);
}

static void draw_count(struct rect *area, uint32_t swatch, long long count, long long total,
                       const char *what) {
    if (count)
        draw_legend_line(
            area, swatch, count == total && swatch != COLOR_FRONT ? COLOR_WARNING : COLOR_MUTED,
            phrase_format("%s%lld %s", count == total && count > 1 ? "all " : "", count, what)
                .text);
}

static void draw_legend(struct rect area, const json_t *answer, const struct shape *shape) {
    const json_t *view = json_object_get(answer, "view");
    long long total = (long long)shape->primitive_count, points = (long long)shape->point_count,
              back = field_integer(view, "back_facing"), flat = field_integer(view, "no_area");
    const char *culled = field_or_empty(answer, "cull_face");
    if (shape->corner_count == 3 && shape->facings) {
        draw_count(&area, COLOR_FRONT, total - back - flat, total,
                   strstr(culled, "FRONT") ? "front-facing, culled" : "front-facing");
        draw_count(&area, COLOR_BACK, back, total,
                   strstr(culled, "BACK") ? "back-facing, culled" : "back-facing");
        draw_count(&area, COLOR_WARNING, flat, total, "with no area");
    } else if (shape->corner_count == 3) {
        draw_legend_line(&area, COLOR_FRONT, COLOR_MUTED, "front");
        draw_legend_line(&area, COLOR_BACK, COLOR_MUTED, "back");
        draw_legend_line(&area, COLOR_WARNING, COLOR_MUTED, "no area");
    }
    if (shape->has_frustum)
        draw_legend_line(&area, COLOR_GOOD, COLOR_MUTED, "view frustum");
    long long outside = field_integer(view, "outside"),
              undefined = field_integer(answer, "undefined");
    draw_count(&area, 0, outside, points,
               outside == 1 ? "vertex outside it" : "vertices outside it");
    if (undefined)
        draw_legend_line(
            &area, 0, COLOR_BAD,
            phrase_format("%lld not shown: NaN, infinite or past a buffer's end", undefined).text);
}

static void draw_view(struct mesh *mesh, struct reply *reply, struct rect area,
                      const json_t *rows) {
    const struct shape *shape = reply->data;
    struct value_table *table = &mesh->table;
    /* An input that is the same in every instance is shown once. */
    long long period = field_integer(rows, "vertices"),
              start = period && (long long)shape->point_count == period && table->has_selection
                          ? table->selected / period * period
                          : 0;
    long long picked = mesh_view_draw(&mesh->views[mesh->side], reply, area, mesh->is_wire,
                                      table->has_selection ? table->selected - start : -1);
    if (picked >= 0) {
        table->selected = start + picked;
        table->has_selection = table->reveals_selection = true;
        ui_wake_after(0);
    }
    ui_push_clip(area);
    draw_legend(rect_inset(area, 2, GAP), reply->result, shape);
    ui_pop_clip();
}

static struct phrase describe_draw(const json_t *rows, const json_t *shape) {
    long long vertices = field_integer(rows, "vertices");
    struct phrase text = phrase_format("%s, %lld %s", field_or_empty(rows, "mode"), vertices,
                                       vertices == 1 ? "vertex" : "vertices");
    if (field_integer(rows, "instances") != 1)
        phrase_append(&text, " × %s",
                      phrase_count(field_integer(rows, "instances"), "instance").text);
    if (field_integer(rows, "base_vertex"))
        phrase_append(&text, ", base vertex %lld", field_integer(rows, "base_vertex"));
    if (field_integer(shape, "corners") == 3)
        phrase_append(&text, ", front %s", field_or_empty(shape, "front_face"));
    return text;
}

/* The line between the view and the table, which can be dragged. */
static void draw_divider(struct rect line, struct rect body, const char *text) {
    struct touch touch = ui_touch("divider", 0, line);
    if (touch.is_hovered || touch.is_held)
        ui_set_cursor(UI_CURSOR_ROWS);
    if (touch.drag.y && body.height > 0)
        preferences_set_number(
            "mesh_share",
            fmaxf(0.1f, fminf((touch.pointer.y - line.height / 2 - body.y) / body.height, 0.9f)));
    line = rect_inset(line, PADDING, 0);
    const char *hint = "Drag to orbit, scroll to zoom, click a vertex";
    widget_label_left(&line, FONT_SMALL, COLOR_MUTED, text);
    if (text_width(FONT_SMALL, hint) < line.width)
        widget_label_right(&line, FONT_SMALL, COLOR_FAINT, hint);
}

/* One line, and all of them on hovering. */
static void draw_notes(struct rect *area, const json_t *rows, const json_t *shape) {
    const json_t *lists[] = {json_object_get(rows, "notes"), json_object_get(shape, "notes")};
    struct phrase all = {""};
    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        for (size_t i = 0; i < json_array_size(lists[list]); i++) {
            struct phrase note = phrase_value(json_array_get(lists[list], i));
            if (!strstr(all.text, note.text))
                phrase_append(&all, "%s%s", *all.text ? " " : "", note.text);
        }
    }
    struct rect line = rect_inset(cut_top(area, *all.text ? LEGEND_HEIGHT : 0), PADDING, 0);
    widget_label_or_tip(line, FONT_SMALL, COLOR_WARNING, all.text);
}

static void draw_side_buttons(struct mesh *mesh, const struct inspector *inspector,
                              struct rect *bar) {
    enum side side = side_of(mesh, inspector);
    bool generates = has_later_stages(inspector);
    if (widget_button_left(bar, "side", 0, "Before", side == SIDE_BEFORE))
        mesh->wanted = SIDE_BEFORE;
    if (widget_button_left(bar, "side", 1,
                           mesh->is_fixed ? "After the matrices" : "After the shader",
                           side == SIDE_AFTER))
        mesh->wanted = generates ? SIDE_AFTER : SIDE_GENERATED;
    if (generates && widget_button_left(bar, "side", 2, "Generated", side == SIDE_GENERATED))
        mesh->wanted = SIDE_GENERATED;
    mesh->side = side_of(mesh, inspector);
    cut_left(bar, GAP);
}

/* Cuts a button for the selected vertex off the right. */
static void offer_debugger(struct panel *panel, struct rect *line, const struct request *request,
                           const json_t *rows) {
    struct mesh *mesh = panel->state;
    const json_t *row = value_table_selected(&mesh->table, panel->inspector, request);
    json_t *index = json_object_get(row, "index");
    if (mesh->side == SIDE_GENERATED || !field_is(rows, "vertex_stage", "shader") ||
        !json_is_integer(index))
        return;
    cut_right(line, PADDING);
    if (widget_button_right(line, "debug",
                            phrase_format("Debug vertex %s", phrase_value(index).text).text, true))
        debugger_start(panel->desk,
                       json_pack("{s:O,s:O,s:s,s:O,s:O}", "frame", json_object_get(rows, "frame"),
                                 "draw", json_object_get(rows, "draw"), "stage", "vertex", "vertex",
                                 index, "instance", json_object_get(row, "instance")),
                       0);
}

static void draw(struct panel *panel) {
    struct inspector *inspector = panel->inspector;
    struct mesh *mesh = panel->state;
    static const char *const leading[] = {"instance", "vertex", "index", NULL};
    static const char *const of_generated[] = {"vertex", NULL};
    struct rect tools = panel_toolbar(panel), area = panel->body;
    panel_draw_selection(panel);
    draw_side_buttons(mesh, inspector, &tools);
    if (inspector->place.draw == NO_DRAW && inspector->call == NO_CALL) {
        widget_message(area, COLOR_FAINT, "This frame has no draws.");
        return;
    }
    if (inspector->state.is_loading) {
        widget_message(area, COLOR_FAINT, "Loading…");
        return;
    }
    const json_t *state = inspector_state(inspector);
    if (*field_or_empty(state, "kind") && !field_is(state, "kind", "draw")) {
        widget_message(area, COLOR_FAINT,
                       phrase_format("A %s has no vertices.", field_or_empty(state, "kind")).text);
        return;
    }
    struct request request = request_for(mesh, inspector, "mesh", NULL),
                   first = value_table_request(&request);
    const struct reply *rows = panel_ask(inspector, &first, area);
    if (!rows)
        return;
    const json_t *columns = json_object_get(rows->result, "columns");
    bool is_fixed = field_is(rows->result, "vertex_stage", "fixed_function");
    if (is_fixed != mesh->is_fixed)
        ui_wake_after(0);
    mesh->is_fixed = is_fixed;
    struct request wanted = shape_request(mesh, inspector, columns);
    struct rect view = cut_top(
        &area, roundf(area.height * preferences_number("mesh_share", VIEW_SHARE, 0.1f, 0.9f)));
    ui_fill(view, COLOR_WELL, 0);
    struct reply *shape = panel_ask(inspector, &wanted, view);
    if (shape) {
        draw_view_buttons(mesh, &tools, shape->data);
        if (mesh->side == SIDE_BEFORE)
            draw_position_choice(mesh, &tools, columns, shape->result);
        draw_view(mesh, shape, view, rows->result);
    }
    struct rect divider = cut_top(&area, ROW_HEIGHT + 2);
    offer_debugger(panel, &divider, &request, rows->result);
    draw_divider(divider, panel->body, describe_draw(rows->result, reply_result(shape)).text);
    if (!panel_draw_check(&area, reply_result(shape)))
        panel_draw_check(&area, rows->result);
    draw_notes(&area, rows->result, reply_result(shape));
    value_table_draw(&mesh->table, inspector, &request, rows->result,
                     mesh->side == SIDE_GENERATED
                         ? of_generated
                         : leading + (field_integer(rows->result, "instances") <= 1),
                     area);
}

static void switch_side(struct panel *panel, int key) {
    struct mesh *mesh = panel->state;
    enum side side = side_of(mesh, panel->inspector);
    bool generates = has_later_stages(panel->inspector);
    (void)key;
    if (side == SIDE_BEFORE)
        mesh->wanted = generates ? SIDE_AFTER : SIDE_GENERATED;
    else
        mesh->wanted = side == SIDE_AFTER && generates ? SIDE_GENERATED : SIDE_BEFORE;
    panel_raise(panel);
}

static void finish(void *state) {
    struct mesh *mesh = state;
    for (size_t i = 0; i < COUNT_OF(mesh->views); i++)
        mesh_view_finish(&mesh->views[i]);
    value_table_finish(&mesh->table);
}

static const struct shortcut shortcuts[] = {
    {KEY_SHIFT | 'm', "The mesh at the next stage", switch_side},
    {0},
};

const struct panel_type mesh_panel = {
    "Mesh", DOCK_MAIN, 'm', draw, sizeof(struct mesh), .finish = finish, .shortcuts = shortcuts};
