/* Stops the replay at a draw, and the "mesh" query. */
#include "replay/analysis/mesh/mesh.h"
#include "core/gl/program_interface.h"
#include "replay/analysis/mesh/table.h"
#include "replay/query/describe.h"
#include "replay/query/programs.h"
#include "replay/redraw/relay.h"

struct visit {
    struct mesh mesh;
    bool (*look)(struct mesh *mesh);
    uint32_t call;
    bool has_come, is_fine;
};

static int64_t within_int(int64_t count) {
    return count < 0 ? 0 : count < INT32_MAX ? count : INT32_MAX;
}

static bool read_side(struct mesh *mesh) {
    const char *side = query_text(mesh->workspace, "side");
    mesh->is_generated = side && strcasecmp(side, "generated") == 0;
    if (side && !mesh->is_generated && strcasecmp(side, "before") != 0 &&
        strcasecmp(side, "after") != 0)
        return query_fail(mesh->workspace, "the side is before, after or generated, not '%.80s'.",
                          side);
    return !mesh->is_generated || traits_have_middle_stages(&mesh->action->traits) ||
           query_fail(mesh->workspace, "the draw has no geometry or tessellation shader with its "
                                       "source, so it has no side \"generated\".");
}

/* For vertices that only the driver can count. Patches cannot be drawn as points. */
static bool count_vertices(struct mesh *mesh) {
    const struct action *action = mesh->action;
    struct call call = *action->call;
    bool is_points = !mesh->is_generated && draw_takes_points(&call);
    GLenum primitive = is_points ? GL_POINTS : rules_primitive(&call);
    if (!mesh->is_generated && traits_have_middle_stages(&action->traits))
        return query_fail(mesh->workspace,
                          "GL does not tell how many vertices the draw has before its "
                          "later stages. Ask for the side \"generated\".");
    mesh->command =
        (struct draw_command){is_points ? mesh->command.mode : primitive, .instances = 1};
    if (is_points)
        call.args[0].u = GL_POINTS;
    int64_t count = redraw_count(action, (struct redraw){.box = &(struct box){0}, .call = &call},
                                 GL_PRIMITIVES_GENERATED);
    mesh->command.count = count * primitive_corners(primitive);
    return count >= 0 ||
           query_fail(mesh->workspace, "this driver will not count the draw's vertices.");
}

static bool open_mesh(struct mesh *mesh, const struct call *call) {
    const struct action *action = mesh->action;
    struct draw_command *command = &mesh->command;
    GLuint program = program_for_stage(GL_VERTEX_SHADER);
    if (!action->shaders || (!program && action->vertex_stage == STAGE_SHADER))
        return query_fail(mesh->workspace, "the draw has no vertex shader.");
    if (program && !gl_program_parameter(program, GL_LINK_STATUS))
        return query_fail(mesh->workspace, "the latest link of the draw's program failed, so GL "
                                           "does not tell its attributes.");
    if (!draw_command_read(call, command))
        return query_fail(mesh->workspace, "the draw's indirect command cannot be read.");
    if (!read_side(mesh))
        return false;
    bool needs_counting = mesh->is_generated || command->count < 0 || !draw_takes_points(call);
    mesh->is_in_order = needs_counting || call->info->id == CALL_glBeginEnd;
    if (needs_counting && !count_vertices(mesh))
        return false;
    command->count = within_int(command->count);
    command->instances = within_int(command->instances);
    const struct call_info *arrays = &call_table[CALL_glDrawArrays];
    mesh->row_count = command->count * command->instances;
    json_object_update_new(
        mesh->answer,
        json_pack(
            "{s:o,s:s,s:b,s:I,s:I,s:o,s:I,s:I,s:[]}", "mode",
            describe_value(arrays, arrays->args, (union value){command->mode}), "vertex_stage",
            stage_kind_name(action->vertex_stage), "has_generated",
            traits_have_middle_stages(&action->traits), "vertices", (json_int_t)command->count,
            "instances", (json_int_t)command->instances, "index_type",
            command->index_type ? describe_enum(command->index_type) : json_null(), "base_vertex",
            (json_int_t)command->base_vertex, "row_count", (json_int_t)mesh->row_count, "notes"));
    mesh_list_columns(mesh);
    return !mesh->columns.failed || query_fail(mesh->workspace, "out of memory.");
}

static void wrap_draw(void *data, uint32_t index, struct call *call, void (*run)(struct call *)) {
    struct visit *visit = data;
    struct shader_notes notes = {0};
    struct action action;
    (void)index;
    visit->has_come = true;
    /* An earlier shader may have written the indices. */
    gl.MemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    action_init(&action, visit->mesh.workspace->player, &notes, call, run);
    visit->mesh.action = &action;
    /* Replay has no use for what selection or feedback has gathered so far. */
    GLenum render_mode = gl_has_fixed_function() ? (GLenum)gl_integer(GL_RENDER_MODE) : GL_RENDER;
    if (render_mode != GL_RENDER)
        gl.RenderMode(GL_RENDER);
    visit->is_fine = open_mesh(&visit->mesh, call) && visit->look(&visit->mesh);
    if (render_mode != GL_RENDER)
        gl.RenderMode(render_mode);
    visit->mesh.action = NULL;
    shader_notes_finish(&notes);
    gl_take_error();
    run(call);
}

/* The draw's call, or NO_CALL with the error set. */
static uint32_t find_draw(struct workspace *workspace, const json_t *place) {
    uint32_t call = (uint32_t)field_integer(place, "call");
    const struct call_info *info = capture_signature(workspace->capture, call)->info;
    GLenum error = capture_call(workspace->capture, call)->error;
    if (!query_has(workspace, "draw") && !query_has(workspace, "call"))
        query_fail(workspace, "name a draw; jgfx calls lists them.");
    else if (!info || !(info->flags & CALL_DRAW))
        query_fail(workspace, "a call to %.80s has no vertices.",
                   capture_signature(workspace->capture, call)->name);
    else if (error == RESULT_DISCARDED)
        query_fail(workspace, "a render condition discarded the draw, and so it had no vertices.");
    else if (error)
        query_fail(workspace, "the draw raised %s on the device, and so had no vertices.",
                   enum_name(NULL, error) ? enum_name(NULL, error) : "an error");
    else
        return call;
    return NO_CALL;
}

static void replay_draw(struct player *player, struct visit *visit) {
    player_wrap_call(player, visit->call, wrap_draw, visit);
    if (!visit->has_come)
        query_fail(visit->mesh.workspace,
                   player_skips(player, visit->call)
                       ? "the draw is switched off."
                       : "the draw cannot be replayed; the notices say why.");
}

void mesh_finish(struct mesh *mesh) {
    bytes_finish(&mesh->columns);
    bytes_finish(&mesh->indices);
    bytes_finish(&mesh->words);
}

json_t *mesh_visit(struct workspace *workspace, bool (*look)(struct mesh *mesh)) {
    json_t *place = query_locate(workspace);
    struct visit visit = {
        {.workspace = workspace}, look, .call = place ? find_draw(workspace, place) : NO_CALL};
    struct mesh *mesh = &visit.mesh;
    if (visit.call != NO_CALL && query_player(workspace)) {
        mesh->answer = json_pack("{s:O,s:O}", "frame", json_object_get(place, "frame"), "draw",
                                 json_object_get(place, "draw"));
        replay_draw(workspace->player, &visit);
    }
    json_decref(place);
    mesh_finish(mesh);
    if (visit.is_fine) {
        json_object_set_new(mesh->answer, "check", self_check_describe(&mesh->check));
        json_object_set_new(mesh->answer, "notices", query_notices(workspace));
        return mesh->answer;
    }
    json_decref(mesh->answer);
    return NULL;
}

static json_t *describe_values(const struct mesh_column *column, const uint32_t *words) {
    json_t *values = words ? json_array() : json_null();
    for (int i = 0; words && i < column->components; i++)
        json_array_append_new(values, describe_component(column->base, words[i]));
    return values;
}

static json_t *describe_row(const struct mesh *mesh, int64_t row) {
    int64_t index = mesh_index(mesh, row), number = mesh->first + row;
    json_t *values = json_array(), *past_end = json_array();
    if (index == INDEX_PAST_END)
        json_array_append_new(past_end, json_string("index"));
    EACH_OF (struct mesh_column, column, mesh->columns) {
        if (column->word >= 0)
            json_array_append_new(values, describe_values(column, mesh_value(mesh, column, row)));
        if (mesh_reads_past_end(mesh, column, row))
            json_array_append_new(past_end, programs_describe_name(column->name));
    }
    return json_pack("{s:I,s:I,s:I,s:o,s:b,s:o,s:o}", "row", (json_int_t)number, "instance",
                     (json_int_t)(number / mesh->command.count), "vertex",
                     (json_int_t)(number % mesh->command.count), "index",
                     index <= INDEX_PAST_END ? json_null() : json_integer(index), "restart",
                     index == INDEX_RESTART, "past_end", past_end, "values", values);
}

static bool list_rows(struct mesh *mesh) {
    struct workspace *workspace = mesh->workspace;
    const char *side = query_text(workspace, "side");
    int64_t instance = query_number(workspace, "instance", -1), start = 0, rows = mesh->row_count;
    if (instance >= mesh->command.instances)
        return query_fail(workspace,
                          "the draw's instance count is %lld, so it has no instance %lld.",
                          (long long)mesh->command.instances, (long long)instance);
    if (instance >= 0) {
        rows = mesh->command.count;
        start = instance * rows;
    }
    int values = 0;
    EACH_OF (struct mesh_column, column, mesh->columns) {
        column->word = !side || (column->location >= 0) == !strcasecmp(side, "before") ? 0 : -1;
        values += column->word < 0 ? 0 : column->components;
    }
    struct page page;
    if (!table_page(workspace, rows, values, &page, mesh->answer) ||
        !mesh_read_rows(mesh, start + page.first, page.count) || !mesh_record(mesh))
        return false;
    mesh_check_rows(mesh);
    json_t *columns = json_array(), *list = json_array();
    EACH_OF (struct mesh_column, column, mesh->columns) {
        if (column->word >= 0)
            json_array_append_new(columns, mesh_describe_column(mesh, column));
    }
    for (int64_t row = 0; row < mesh->count; row++)
        json_array_append_new(list, describe_row(mesh, row));
    return json_object_update_new(mesh->answer,
                                  json_pack("{s:o,s:o}", "columns", columns, "rows", list)) == 0;
}

static json_t *query_mesh(struct workspace *workspace) {
    return mesh_visit(workspace, list_rows);
}

static const struct query queries[] = {
    {"mesh", query_mesh, "instance first count", .texts = "side"},
    {"mesh_shape", query_mesh_shape, .texts = "side position"},
    {"buffers", .run = query_buffers},
    {"buffer_table", query_buffer_table, "buffer offset size stride first count",
     .texts = "layout"},
    {0},
};

const struct feature mesh_feature = {.queries = queries};
