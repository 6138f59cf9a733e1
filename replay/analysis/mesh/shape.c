/* "mesh_shape": one position for every vertex of a draw, and the primitives that they make. */
#include "core/api/pixel_codec.h"
#include "replay/analysis/mesh/mesh.h"
#include "replay/query/describe.h"
#include <math.h>

#define MAX_ROWS (1 << 22)
/* A page of rows is checked by the whole shape, so it waits for that many. */
#define MAX_ROWS_FOR_A_PAGE (1 << 16)

/* Primitive i of a run has the corners `step` * i + `corners`, and needs `reach` vertices there. */
static const struct topology {
    GLenum mode;
    int size, step, reach, corners[3];
    int other_half[3]; /* of a quad */
} topologies[] = {
    {GL_POINTS, 1, 1, 1, .corners = {0}},
    {GL_LINES, 2, 2, 2, .corners = {0, 1}},
    {GL_LINE_STRIP, 2, 1, 2, .corners = {0, 1}},
    {GL_LINE_LOOP, 2, 1, 2, .corners = {0, 1}},
    {GL_LINES_ADJACENCY, 2, 4, 4, .corners = {1, 2}},
    {GL_LINE_STRIP_ADJACENCY, 2, 1, 4, .corners = {1, 2}},
    {GL_TRIANGLES, 3, 3, 3, .corners = {0, 1, 2}},
    {GL_TRIANGLE_STRIP, 3, 1, 3, .corners = {0, 1, 2}},
    {GL_TRIANGLE_FAN, 3, 1, 3, .corners = {0, 1, 2}},
    {GL_TRIANGLES_ADJACENCY, 3, 6, 6, .corners = {0, 2, 4}},
    {GL_TRIANGLE_STRIP_ADJACENCY, 3, 2, 6, .corners = {0, 2, 4}},
    {GL_QUADS, 3, 4, 4, {0, 1, 3}, {1, 2, 3}},
    {GL_QUAD_STRIP, 3, 2, 4, {2, 0, 3}, {0, 1, 3}},
    {GL_POLYGON, 3, 1, 3, .corners = {0, 1, 2}},
};

/* Patches show as their points. */
static const struct topology *find_topology(GLenum mode) {
    for (size_t i = 0; i < COUNT_OF(topologies); i++) {
        if (topologies[i].mode == mode)
            return &topologies[i];
    }
    return topologies;
}

static void assemble_run(const struct topology *topology, uint32_t from, uint32_t to,
                         bool is_cut_short, struct bytes *corners) {
    bool alternates =
        topology->mode == GL_TRIANGLE_STRIP || topology->mode == GL_TRIANGLE_STRIP_ADJACENCY;
    for (uint32_t at = from, i = 0; at + (uint32_t)topology->reach <= to;
         at += (uint32_t)topology->step, i++) {
        bool is_turned = alternates && i % 2;
        uint32_t rows[3] = {at + (uint32_t)topology->corners[is_turned],
                            at + (uint32_t)topology->corners[!is_turned],
                            at + (uint32_t)topology->corners[2]};
        if (topology->mode == GL_TRIANGLE_FAN || topology->mode == GL_POLYGON)
            rows[0] = from;
        bytes_append(corners, rows, (size_t)topology->size * sizeof *rows);
        for (int corner = 0; topology->other_half[2] && corner < 3; corner++)
            bytes_append(corners, &(uint32_t){at + (uint32_t)topology->other_half[corner]},
                         sizeof(uint32_t));
    }
    if (topology->mode == GL_LINE_LOOP && to - from > 1 && !is_cut_short)
        bytes_append(corners, (uint32_t[]){to - 1, from}, 2 * sizeof(uint32_t));
}

static void assemble(const struct mesh *mesh, const struct topology *topology,
                     struct bytes *corners) {
    uint32_t from = 0, count = (uint32_t)mesh->count, period = (uint32_t)mesh->command.count;
    for (uint32_t row = 0; row < count; row++) {
        bool restarts = mesh_index(mesh, row) == INDEX_RESTART;
        if (restarts || (row + 1) % period == 0) {
            assemble_run(topology, from, row + !restarts, false, corners);
            from = row + 1;
        }
    }
    assemble_run(topology, from, count, true, corners);
}

static int likeness_to_position(const struct mesh_column *column) {
    const struct vertex_attribute *format = &column->stream.format;
    return 8 * (column->components > 1 && (format->is_enabled || column->is_in_block)) +
           4 * !format->divisor +
           (strcasestr(column->name, "pos") ? 2 : strcasestr(column->name, "vert") != NULL);
}

static struct mesh_column *choose_position(struct mesh *mesh) {
    const json_t *request = mesh->workspace->request;
    const char *side = field_text(request, "side"), *wanted = field_text(request, "position");
    struct mesh_column *best = NULL;
    bool is_before = side && strcasecmp(side, "before") == 0;
    wanted = wanted || is_before ? wanted : "gl_Position";
    EACH_OF (struct mesh_column, column, mesh->columns) {
        char name[MESH_MAX_NAME];
        repair_restore_name(memcpy(name, column->name, sizeof name));
        column->word = -1;
        if (wanted ? strcmp(name, wanted) == 0 && column->components <= 4
                   : column->location >= 0 &&
                         (!best || likeness_to_position(column) > likeness_to_position(best)))
            best = column;
    }
    if (!best && wanted)
        query_fail(mesh->workspace, "the %s has no known vector named %.200s.",
                   mesh->is_generated                           ? "last stage"
                   : mesh->action->vertex_stage == STAGE_SHADER ? "vertex shader"
                                                                : "draw",
                   wanted);
    else if (!best)
        query_fail(mesh->workspace,
                   "the vertex shader takes no attributes, so there is a shape only after it.");
    return best;
}

static bool is_finite(const float *position) {
    return isfinite(position[0]) && isfinite(position[1]) && isfinite(position[2]) &&
           isfinite(position[3]);
}

static void write_positions(struct mesh *mesh, const struct mesh_column *column,
                            float (*positions)[4]) {
    float lowest[4] = {INFINITY, INFINITY, INFINITY, INFINITY},
          highest[4] = {-INFINITY, -INFINITY, -INFINITY, -INFINITY};
    json_int_t undefined = 0, placed = 0;
    for (int64_t row = 0; row < mesh->count; row++) {
        const uint32_t *words = mesh_value(mesh, column, row);
        float *at = positions[row];
        for (int i = 0; i < 4; i++) {
            union texel value = {.u = {words && i < column->components ? words[i] : 0}};
            at[i] = !words                        ? NAN
                    : i >= column->components     ? (float)(i == 3)
                    : column->base == VALUE_FLOAT ? value.f[0]
                    : column->base == VALUE_INT   ? (float)value.i[0]
                                                  : (float)value.u[0];
        }
        if (!is_finite(at)) {
            undefined += mesh_index(mesh, row) != INDEX_RESTART;
            continue;
        }
        placed++;
        for (int i = 0; i < 4; i++) {
            lowest[i] = at[i] < lowest[i] ? at[i] : lowest[i];
            highest[i] = at[i] > highest[i] ? at[i] : highest[i];
        }
    }
    json_t *low = placed ? json_array() : json_null(), *high = placed ? json_array() : json_null();
    for (int i = 0; placed && i < column->components; i++) {
        json_array_append_new(low, describe_float(lowest[i]));
        json_array_append_new(high, describe_float(highest[i]));
    }
    json_object_update_new(mesh->answer, json_pack("{s:o,s:o,s:I}", "lowest", low, "highest", high,
                                                   "undefined", undefined));
}

/* Positive for a triangle that is counter-clockwise on the screen, also where it is clipped. */
static double winding(const float *a, const float *b, const float *c) {
    return a[0] * ((double)b[1] * c[3] - (double)c[1] * b[3]) -
           b[0] * ((double)a[1] * c[3] - (double)c[1] * a[3]) +
           c[0] * ((double)a[1] * b[3] - (double)b[1] * a[3]);
}

/* What GL makes of the positions. An upper-left clip origin turns the picture over, and with it the
 * rule for facing, so it changes nothing here. */
static void judge(struct mesh *mesh, const struct shape *shape) {
    const struct rules *rules = &mesh->action->rules;
    json_int_t counts[3] = {0}, outside = 0;
    for (size_t i = 0; shape->corner_count == 3 && i < shape->primitive_count; i++) {
        const uint32_t *rows = shape->corners + 3 * i;
        double area = winding(shape->positions[rows[0]], shape->positions[rows[1]],
                              shape->positions[rows[2]]);
        shape->facings[i] = area == 0                                            ? FACING_NO_AREA
                            : (rules->front_face == GL_CW ? area > 0 : area < 0) ? FACING_BACK
                                                                                 : FACING_FRONT;
        counts[shape->facings[i]]++;
    }
    for (size_t row = 0; row < shape->row_count; row++)
        outside += is_finite(shape->positions[row]) && rules_outside(rules, shape->positions[row]);
    json_object_set_new(
        mesh->answer, "view",
        json_pack("{s:i,s:i,s:i,s:I,s:I,s:I}", "width", rules->viewport.width, "height",
                  rules->viewport.height, "near_z", rules->is_depth_from_zero ? 0 : -1, "outside",
                  outside, "back_facing", counts[FACING_BACK], "no_area", counts[FACING_NO_AREA]));
}

static void check(struct mesh *mesh, const struct mesh_column *column, const struct shape *shape) {
    const char *obstacle = strcmp(column->name, "gl_Position") != 0
                               ? "only gl_Position can be held against the draw"
                           : !mesh_is_final(mesh)           ? "later stages make what is drawn"
                           : mesh->action->traits.has_views ? "the draw has several views"
                           : mesh->count < mesh->row_count  ? "the shape is cut short"
                           : field_integer(mesh->answer, "undefined")
                               ? "some vertices have no defined, finite position"
                               : NULL;
    if (obstacle)
        self_check_add(&mesh->check, CHECK_UNCHECKED, "%s", obstacle);
    else
        mesh_check_shape(mesh, shape);
}

static bool write_shape(struct mesh *mesh, const struct mesh_column *column,
                        struct bytes *payload) {
    const struct topology *topology = find_topology(mesh->command.mode);
    const struct rules *rules = &mesh->action->rules;
    size_t position_bytes = (size_t)mesh->count * sizeof(float[4]);
    bytes_resize(payload, position_bytes);
    assemble(mesh, topology, payload);
    size_t count = payload->failed ? 0
                                   : (payload->size - position_bytes) / sizeof(uint32_t) /
                                         (size_t)topology->size;
    uint8_t *facings = bytes_extend(payload, count);
    if (payload->failed)
        return query_fail(mesh->workspace, "out of memory.");
    memset(facings, 0, count);
    struct shape shape = {(void *)payload->data,
                          (void *)(payload->data + position_bytes),
                          facings,
                          (size_t)mesh->count,
                          count,
                          topology->size};
    json_object_update_new(
        mesh->answer,
        json_pack("{s:o,s:I,s:I,s:i,s:o,s:o,s:n}", "position", mesh_describe_column(mesh, column),
                  "points", (json_int_t)mesh->count, "primitives", (json_int_t)count, "corners",
                  topology->size, "front_face", describe_enum(rules->front_face), "cull_face",
                  rules->is_on[RULE_CULLING] ? describe_enum(rules->cull_mode) : json_null(),
                  "view"));
    if (topology->mode >= GL_QUADS && topology->mode <= GL_POLYGON)
        mesh_note(
            mesh,
            "Quads and polygons are shown, and counted, as the triangles that they split into.");
    write_positions(mesh, column, shape.positions);
    if (strcmp(column->name, "gl_Position") == 0 && mesh_is_final(mesh))
        judge(mesh, &shape);
    check(mesh, column, &shape);
    return true;
}

static bool make_shape(struct mesh *mesh, struct mesh_column *column, struct bytes *payload) {
    /* An input that is the same in every instance is given once. */
    bool repeats = column->location >= 0 && !column->stream.format.divisor;
    int64_t count = repeats && mesh->row_count ? mesh->command.count : mesh->row_count;
    if (count > MAX_ROWS)
        mesh_note(mesh, "The shape has only the first %d of %lld vertices.", MAX_ROWS,
                  (long long)count);
    column->word = 0;
    return mesh_read_rows(mesh, 0, count < MAX_ROWS ? count : MAX_ROWS) && mesh_record(mesh) &&
           write_shape(mesh, column, payload);
}

static void compare_rows(struct mesh *mesh, const struct mesh_column *column,
                         const float (*positions)[4]) {
    for (int64_t row = 0; row < mesh->count; row++) {
        const uint32_t *words = mesh_value(mesh, column, row);
        for (int i = 0; words && i < 4; i++) {
            float listed = (union texel){.u = {words[i]}}.f[0],
                  drawn = positions[mesh->first + row][i];
            if (fabsf(listed - drawn) > 1e-3f * fmaxf(1, fabsf(drawn)))
                self_check_add(&mesh->check, CHECK_FAILED,
                               "row %lld has another gl_Position when that is recorded alone",
                               (long long)mesh->first + row);
        }
    }
}

void mesh_check_rows(struct mesh *mesh) {
    const struct mesh_column *listed = NULL;
    struct bytes payload = {0};
    EACH_OF (struct mesh_column, column, mesh->columns)
        listed = column->word >= 0 && strcmp(column->name, "gl_Position") == 0 ? column : listed;
    if (!listed || mesh->row_count > MAX_ROWS_FOR_A_PAGE) {
        self_check_add(&mesh->check, CHECK_UNCHECKED,
                       listed ? "of a draw this large, only the shape is checked"
                              : "only gl_Position can be held against the draw");
        return;
    }
    struct mesh whole = {mesh->workspace,        mesh->action,       mesh->command,
                         mesh->is_in_order,      mesh->is_generated, mesh->row_count,
                         .answer = json_object()};
    bytes_append(&whole.columns, listed, sizeof *listed);
    if (whole.columns.size &&
        make_shape(&whole, ARRAY_OF(struct mesh_column, whole.columns), &payload)) {
        mesh->check = whole.check;
        compare_rows(mesh, listed, (const void *)payload.data);
    } else {
        self_check_add(&mesh->check, CHECK_UNCHECKED, "the whole draw cannot be recorded");
    }
    json_decref(whole.answer);
    mesh_finish(&whole);
    bytes_finish(&payload);
}

static bool look_at_shape(struct mesh *mesh) {
    struct mesh_column *column = choose_position(mesh);
    return column && make_shape(mesh, column, &mesh->workspace->payload);
}

json_t *query_mesh_shape(struct workspace *workspace) {
    return mesh_visit(workspace, look_at_shape);
}
