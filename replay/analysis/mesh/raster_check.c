/* Holds a shape against the draw itself. Both are drawn into one stencil image: the draw with its
 * own program, and the shape from its positions, as the faces that it takes them for. */
#include "core/gl/buffer.h"
#include "replay/analysis/mesh/mesh.h"
#include "replay/redraw/canvas.h"
#include "replay/redraw/relay.h"
#include "replay/redraw/storage.h"

#define SIDE 256
/* A sliver can turn over when its corners are snapped to the rasterizer's grid. */
#define FORGIVEN_PIXELS 4

/* Each is shifted left by the facing. */
enum {
    MARK_REAL = 1,
    MARK_SHAPE = 4
};

static struct redraw onto(const struct canvas *canvas, int front, int back) {
    return (struct redraw){RULES_FROM(0),
                           .settings = {{CALL_glViewport, {0, 0, SIDE, SIDE}},
                                        {CALL_glPolygonModeNV, {GL_FRONT_AND_BACK, GL_FILL_NV}},
                                        {CALL_glDisable, {GL_POINT_SMOOTH}}},
                           .setting_count = 3, .framebuffer = canvas->framebuffer,
                           .marks = {(uint8_t)front, (uint8_t)back}};
}

static bool draw_faces(const struct action *action, const struct shape *shape, enum facing facing,
                       struct redraw how) {
    static const GLenum modes[] = {GL_POINTS, GL_LINES, GL_TRIANGLES};
    size_t size = (size_t)shape->corner_count * sizeof *shape->corners;
    struct bytes corners = {0};
    for (size_t i = 0; i < shape->primitive_count; i++) {
        if (shape->facings[i] == facing)
            bytes_append(&corners, shape->corners + i * (size_t)shape->corner_count, size);
    }
    GLuint buffer = corners.size ? storage_create(corners.data, corners.size) : 0;
    gl.BindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffer);
    how.call =
        &(struct call){&call_table[CALL_glDrawElements], .args = {{modes[shape->corner_count - 1]},
                                                                  {ARRAY_COUNT(uint32_t, corners)},
                                                                  {GL_UNSIGNED_INT}}};
    bool is_drawn = !corners.failed && (!buffer || redraw(action, &how));
    buffer_delete_own(buffer);
    bytes_finish(&corners);
    return is_drawn;
}

static bool draw_shape(const struct action *action, const struct shape *shape,
                       const struct canvas *canvas) {
    struct variant variant;
    struct bindings bindings;
    GLuint array, buffer = storage_create(shape->positions, shape->row_count * sizeof(float[4]));
    bool is_drawn = relay_link(action, &(struct relayed){.type = "vec4"}, 1, &variant, NULL);
    bindings_enter(&bindings);
    gl.GenVertexArrays(1, &array);
    gl.BindVertexArray(array);
    gl.BindBuffer(GL_ARRAY_BUFFER, buffer);
    gl.VertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, NULL);
    gl.EnableVertexAttribArray(0);
    for (enum facing facing = FACING_FRONT; is_drawn && facing <= FACING_BACK; facing++) {
        struct redraw how = onto(canvas, MARK_SHAPE << facing, MARK_SHAPE << facing);
        how.variant = &variant;
        how.settings[how.setting_count++] = (struct setting){CALL_glPointSize, {1}};
        how.settings[how.setting_count++] =
            (struct setting){CALL_glDisable, {GL_PRIMITIVE_RESTART}};
        is_drawn = draw_faces(action, shape, facing, how);
    }
    bindings_leave(&bindings);
    gl.DeleteVertexArrays(1, &array);
    buffer_delete_own(buffer);
    return is_drawn;
}

/* The pixels that have the one mark, and lack the other even in their neighbours. */
static int count_strays(const uint8_t *marks, int has, int lacks) {
    int count = 0;
    for (int at = 0; at < SIDE * SIDE; at++) {
        bool is_stray = marks[at] & has;
        for (int i = 0; is_stray && i < 9; i++) {
            int x = at % SIDE + i % 3 - 1, y = at / SIDE + i / 3 - 1;
            is_stray =
                !box_holds((struct box){0, 0, SIDE, SIDE}, x, y) || !(marks[y * SIDE + x] & lacks);
        }
        count += is_stray;
    }
    return count;
}

static void compare(struct mesh *mesh, const struct shape *shape, const uint8_t *marks) {
    const struct shader_traits *traits = &mesh->action->traits;
    /* The shape's points have no size, and it knows nothing of what the shaders take away. */
    bool may_be_larger = shape->corner_count == 1, may_be_smaller = traits->may_drop_fragments ||
                                                                    traits->writes_clip_distance ||
                                                                    traits->writes_cull_distance;
    int forgiven = shape->corner_count == 3 ? FORGIVEN_PIXELS : 0;
    for (enum facing facing = FACING_FRONT; facing <= FACING_BACK; facing++) {
        const char *what = shape->corner_count < 3  ? "primitives"
                           : facing == FACING_FRONT ? "front faces"
                                                    : "back faces";
        int real = MARK_REAL << facing, own = MARK_SHAPE << facing,
            extra = may_be_larger ? 0 : count_strays(marks, real, own),
            missing = may_be_smaller ? 0 : count_strays(marks, own, real);
        if (extra > forgiven || missing > forgiven)
            self_check_add(&mesh->check, CHECK_FAILED,
                           "drawn at %dx%d, the %s has %s on %d pixels where the %s has none", SIDE,
                           SIDE, extra > missing ? "draw" : "mesh", what,
                           extra > missing ? extra : missing, extra > missing ? "mesh" : "draw");
    }
    if (may_be_smaller && (may_be_larger || !count_strays(marks, 3 * MARK_REAL, 0)))
        self_check_add(&mesh->check, CHECK_UNCHECKED,
                       "the shaders may take away what the mesh would be compared with");
}

void mesh_check_shape(struct mesh *mesh, const struct shape *shape) {
    struct canvas canvas;
    if (!shape->row_count)
        return;
    canvas_init(&canvas, SIDE, SIDE);
    canvas_clear(&canvas, mesh->action, NULL, 0xff);
    struct redraw real = onto(&canvas, MARK_REAL << FACING_FRONT, MARK_REAL << FACING_BACK);
    const uint8_t *marks = redraw(mesh->action, &real) && draw_shape(mesh->action, shape, &canvas)
                               ? canvas_read(&canvas, (struct box){0, 0, SIDE, SIDE})
                               : NULL;
    if (marks)
        compare(mesh, shape, marks);
    else
        self_check_add(&mesh->check, CHECK_UNCHECKED,
                       "this driver will not draw it into an image of jgfx's own");
    canvas_finish(&canvas);
}
