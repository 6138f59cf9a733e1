/* The fixed-function state that is too large for a row. */
#include "core/api/fixed_size.h"
#include "core/gl/fixed_restore.h"

static void put_stipple(const struct fixed_output *output) {
    GLubyte pattern[32 * 32 / 8] = {0};
    bool is_solid = true;
    gl.GetPolygonStipple(pattern);
    for (size_t i = 0; i < sizeof pattern; i++)
        is_solid &= pattern[i] == 0xff;
    if (!is_solid || !output->is_fresh)
        output->put(&(struct call){&call_table[CALL_glPolygonStipple], .args = {{.p = pattern}}},
                    sizeof pattern, output->data);
}

static void put_pixel_map(const struct fixed_output *output, GLenum map, struct bytes *room) {
    GLint count = gl_integer(map - GL_PIXEL_MAP_I_TO_I + GL_PIXEL_MAP_I_TO_I_SIZE);
    if (count < 1 || !bytes_resize(room, (size_t)count * sizeof(GLfloat)))
        return;
    GLfloat *values = ARRAY_OF(GLfloat, *room);
    gl.GetPixelMapfv(map, values);
    if (count > 1 || values[0] != 0)
        output->put(&(struct call){&call_table[CALL_glPixelMapfv],
                                   .args = {{.u = map}, {.i = count}, {.p = values}}},
                    room->size, output->data);
}

static bool is_initial_point(GLenum curve, const GLfloat *point, int components) {
    for (int i = 0; i < components; i++) {
        bool is_one = curve == GL_MAP1_COLOR_4 || curve == GL_MAP1_INDEX ||
                      i == (curve == GL_MAP1_NORMAL ? 2 : 3);
        if (point[i] != (GLfloat)is_one)
            return false;
    }
    return true;
}

/* `curve` is the one-dimensional target of the same kind. */
static void put_evaluator(const struct fixed_output *output, GLenum target, GLenum curve,
                          struct bytes *room) {
    GLint orders[2] = {1, 1}, components = evaluator_components(target);
    GLfloat domain[4] = {0, 1, 0, 1};
    gl.GetMapiv(target, GL_ORDER, orders);
    gl.GetMapfv(target, GL_DOMAIN, domain);
    if (!bytes_resize(room, sizeof(GLfloat) * orders[0] * orders[1] * components))
        return;
    GLfloat *points = ARRAY_OF(GLfloat, *room);
    gl.GetMapfv(target, GL_COEFF, points);
    /* With one point, the domain has no say. */
    if (orders[0] == 1 && orders[1] == 1 && is_initial_point(curve, points, components))
        return;
    struct call call = {&call_table[target == curve ? CALL_glMap1f : CALL_glMap2f],
                        .args = {{.u = target},
                                 {.f = domain[0]},
                                 {.f = domain[1]},
                                 {.i = (int64_t)orders[1] * components},
                                 {.i = orders[0]},
                                 {.f = domain[2]},
                                 {.f = domain[3]},
                                 {.i = components},
                                 {.i = orders[1]}}};
    call.args[call.info->arg_count - 1].p = points;
    output->put(&call, room->size, output->data);
}

static void put_grids(const struct fixed_output *output) {
    GLint steps[2] = {1, 1};
    GLfloat domain[4] = {0, 1, 0, 1};
    for (int dimensions = 1; dimensions <= 2; dimensions++) {
        gl.GetIntegerv(dimensions == 1 ? GL_MAP1_GRID_SEGMENTS : GL_MAP2_GRID_SEGMENTS, steps);
        gl.GetFloatv(dimensions == 1 ? GL_MAP1_GRID_DOMAIN : GL_MAP2_GRID_DOMAIN, domain);
        if (output->is_fresh && steps[0] == 1 && steps[1] == 1 && domain[0] == 0 &&
            domain[1] == 1 && domain[2] == 0 && domain[3] == 1)
            continue;
        output->put(
            &(struct call){&call_table[dimensions == 1 ? CALL_glMapGrid1f : CALL_glMapGrid2f],
                           .args = {{.i = steps[0]},
                                    {.f = domain[0]},
                                    {.f = domain[1]},
                                    {.i = steps[1]},
                                    {.f = domain[2]},
                                    {.f = domain[3]}}},
            0, output->data);
    }
}

bool fixed_restore_tables(const struct fixed_output *output) {
    struct bytes room = {0};
    put_stipple(output);
    for (GLenum map = GL_PIXEL_MAP_I_TO_I; map <= GL_PIXEL_MAP_A_TO_A; map++)
        put_pixel_map(output, map, &room);
    bool is_whole = !room.failed;
    bytes_finish(&room);
    return is_whole;
}

bool fixed_restore_evaluators(const struct fixed_output *output) {
    struct bytes room = {0};
    /* They can be set only while the first unit is active. */
    FIXED_PUT(output, glActiveTexture, {.u = GL_TEXTURE0});
    for (GLenum curve = GL_MAP1_COLOR_4; curve <= GL_MAP1_VERTEX_4; curve++) {
        put_evaluator(output, curve, curve, &room);
        put_evaluator(output, curve - GL_MAP1_COLOR_4 + GL_MAP2_COLOR_4, curve, &room);
    }
    put_grids(output);
    FIXED_PUT(output, glActiveTexture, {.u = (GLenum)gl_integer(GL_ACTIVE_TEXTURE)});
    bool is_whole = !room.failed;
    bytes_finish(&room);
    return is_whole;
}
