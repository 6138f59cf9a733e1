#include "core/gl/fixed_restore.h"

/* Drivers have 32 for the modelview matrix, and fewer for the others. */
#define MAX_DEPTH 128

struct writer {
    const struct fixed_output *output;
    bool has_stacks;
    bool moved_raster; /* which takes the current values and the fog's source */
    bool moved_stencil_face;
    GLenum selected;
};

static void select_place(struct writer *writer, const struct fixed_value *value) {
    struct call selector;
    if (!fixed_selector(value, &selector) || selector.args[0].u == writer->selected)
        return;
    writer->selected = (GLenum)selector.args[0].u;
    writer->moved_stencil_face |= value->group->place == FIXED_BACK_STENCIL;
    writer->output->put(&selector, 0, writer->output->data);
}

static void put_setter(const struct fixed_output *output, const struct fixed_value *value) {
    struct fixed_call setter;
    fixed_setter_of(value, &setter);
    output->put(&setter.call, setter.size, output->data);
}

static void put_value(const struct fixed_value *value, void *data) {
    struct writer *writer = data;
    enum call_id setter = value->row->setter;
    bool is_disturbed = (writer->moved_raster && (value->group->part == FIXED_CURRENT ||
                                                  value->row->pnames[0] == GL_FOG_COORD_SRC)) ||
                        (writer->moved_stencil_face && setter == CALL_glActiveStencilFaceEXT);
    if (writer->output->is_fresh && value->is_initial && !is_disturbed)
        return;
    if (setter != CALL_glMultiTexCoord4fv)
        select_place(writer, value);
    put_setter(writer->output, value);
}

static GLenum mode_of(const struct fixed_value *matrix) {
    return matrix->row->target ? matrix->row->target : fixed_place_name(matrix);
}

/* A driver knows more of a matrix that it has made, so it is told of the identity. That also goes
 * before any other, for QUIRK_INVERSE_KEEPS_LAST_ROW. */
static void put_matrix(const struct fixed_output *output, const GLfloat matrix[16]) {
    bool is_identity = true;
    for (int i = 0; i < 16; i++)
        is_identity &= matrix[i] == (GLfloat)(i % 5 == 0);
    FIXED_PUT(output, glLoadIdentity, {0});
    if (!is_identity)
        output->put(
            &(struct call){&call_table[CALL_glLoadMatrixf], .args = {{.p = (void *)matrix}}},
            16 * sizeof *matrix, output->data);
}

/* Only the top of a stack can be asked for. Levels go from the bottom up. */
static void read_stack(const struct fixed_value *top, int depth, GLfloat levels[][16]) {
    GLenum mode = (GLenum)gl_integer(GL_MATRIX_MODE);
    gl.GetFloatv(top->row->pnames[0], levels[depth - 1]);
    if (depth == 1)
        return;
    gl.MatrixMode(mode_of(top));
    for (int level = depth - 1; level--;) {
        gl.PopMatrix();
        gl.GetFloatv(top->row->pnames[0], levels[level]);
    }
    for (int level = 1; level < depth; level++) {
        gl.PushMatrix();
        gl.LoadIdentity();
        gl.LoadMatrixf(levels[level]);
    }
    gl.MatrixMode(mode);
}

static void put_stack(const struct fixed_value *value, void *data) {
    struct writer *writer = data;
    const struct fixed_output *output = writer->output;
    GLfloat levels[MAX_DEPTH][16];
    int depth = writer->has_stacks && value->depth > 1 ? value->depth : 1;
    depth = depth < MAX_DEPTH ? depth : MAX_DEPTH;
    if (value->row->setter == CALL_glMatrixMode) {
        put_setter(output, value);
        return;
    }
    if (output->is_fresh && value->is_initial && depth == 1)
        return;
    read_stack(value, depth, levels);
    select_place(writer, value);
    if (value->row->target)
        FIXED_PUT(output, glMatrixMode, {.u = value->row->target});
    for (int level = 0; level < depth; level++) {
        if (level)
            FIXED_PUT(output, glPushMatrix, {0});
        put_matrix(output, levels[level]);
    }
}

static void empty_stack(const struct fixed_value *value, void *data) {
    (void)data;
    if (value->depth > 1)
        gl.MatrixMode(mode_of(value));
    for (int level = 1; level < value->depth; level++)
        gl.PopMatrix();
}

void fixed_empty_stacks(void) {
    fixed_visit(FIXED_MATRICES, empty_stack, NULL);
}

static void note_changed(const struct fixed_value *value, void *is_changed) {
    *(bool *)is_changed |= !value->is_initial;
}

/* glWindowPos takes the rest of the raster position from the current values, as they are. */
static void put_raster_source(const struct fixed_value *value, void *data) {
    static const struct fixed_row sources[] = {
        {.setter = CALL_glColor4fv, .pnames = {GL_CURRENT_RASTER_COLOR}, .count = 4},
        {.setter = CALL_glSecondaryColor3fv,
         .pnames = {GL_CURRENT_RASTER_SECONDARY_COLOR},
         .count = 3},
        {.setter = CALL_glFogCoordfv, .pnames = {GL_CURRENT_RASTER_DISTANCE}, .count = 1},
        {.setter = CALL_glMultiTexCoord4fv,
         .pnames = {GL_CURRENT_RASTER_TEXTURE_COORDS},
         .count = 4},
    };
    const struct writer *writer = data;
    struct fixed_value source = *value;
    for (source.row = sources; source.row < sources + COUNT_OF(sources); source.row++) {
        if (source.row->pnames[0] == value->row->pnames[0])
            put_setter(writer->output, &source);
    }
}

static void put_raster_position(struct writer *writer) {
    const struct fixed_output *output = writer->output;
    GLfloat position[4];
    writer->moved_raster = !output->is_fresh && gl_is_desktop();
    fixed_visit(FIXED_RASTER, note_changed, &writer->moved_raster);
    if (!writer->moved_raster)
        return;
    if (!gl_integer(GL_CURRENT_RASTER_POSITION_VALID)) {
        /* No point with a negative w is in view. */
        FIXED_PUT(output, glRasterPos4f, {0}, {0}, {0}, {.f = -1});
        return;
    }
    gl.GetFloatv(GL_CURRENT_RASTER_POSITION, position);
    fixed_visit(FIXED_RASTER, put_raster_source, writer);
    FIXED_PUT(output, glFogi, {.u = GL_FOG_COORD_SRC}, {.u = GL_FOG_COORD});
    if (!output->is_fresh) {
        FIXED_PUT(output, glPushAttrib, {.u = GL_VIEWPORT_BIT});
        FIXED_PUT(output, glDepthRangef, {0}, {.f = 1});
    }
    FIXED_PUT(output, glWindowPos3f, {.f = position[0]}, {.f = position[1]}, {.f = position[2]});
    if (!output->is_fresh)
        FIXED_PUT(output, glPopAttrib, {0});
}

/* For QUIRK_POP_LEAVES_MATERIAL. By the specification these calls change nothing. */
static void put_parted_material(const struct fixed_output *output) {
    GLfloat color[4], material[4];
    if (!gl_is_desktop() || !gl.IsEnabled(GL_COLOR_MATERIAL))
        return;
    GLenum name = (GLenum)gl_integer(GL_COLOR_MATERIAL_PARAMETER);
    gl.GetFloatv(GL_CURRENT_COLOR, color);
    gl.GetMaterialfv(gl_integer(GL_COLOR_MATERIAL_FACE) == GL_BACK ? GL_BACK : GL_FRONT,
                     name == GL_AMBIENT_AND_DIFFUSE ? GL_DIFFUSE : name, material);
    if (color[0] == material[0] && color[1] == material[1] && color[2] == material[2] &&
        color[3] == material[3])
        return;
    FIXED_PUT(output, glPushAttrib, {.u = GL_CURRENT_BIT});
    output->put(&(struct call){&call_table[CALL_glColor4fv], .args = {{.p = material}}},
                sizeof material, output->data);
    /* It takes that colour in, for QUIRK_POP_MISSES_LOOSE_VALUES. */
    FIXED_PUT(output, glWindowPos3f, {0}, {0}, {0});
    FIXED_PUT(output, glPopAttrib, {0});
}

void fixed_restore_rows(const struct fixed_output *output, bool has_stacks) {
    struct writer writer = {output, .has_stacks = has_stacks};
    if (!output->is_fresh) {
        FIXED_PUT(output, glDisable, {.u = GL_COLOR_MATERIAL});
        FIXED_PUT(output, glMatrixMode, {.u = GL_PROJECTION});
        FIXED_PUT(output, glLoadIdentity, {0});
        FIXED_PUT(output, glMatrixMode, {.u = GL_MODELVIEW});
        FIXED_PUT(output, glLoadIdentity, {0});
    }
    put_raster_position(&writer);
    fixed_visit(FIXED_CURRENT | FIXED_SETTINGS, put_value, &writer);
    put_parted_material(output);
    /* The higher units have no matrix. */
    FIXED_PUT(output, glActiveTexture, {.u = writer.selected = GL_TEXTURE0});
    fixed_visit(FIXED_MATRICES, put_stack, &writer);
    FIXED_PUT(output, glActiveTexture, {.u = (GLenum)gl_integer(GL_ACTIVE_TEXTURE)});
}

void fixed_restore_parameters(const struct fixed_output *output) {
    fixed_visit(FIXED_PARAMETERS, put_value, &(struct writer){.output = output});
}

void fixed_restore_locals(const struct fixed_output *output, GLenum target, GLint limit) {
    GLint count = 0;
    gl.GetProgramivARB(target, GL_MAX_PROGRAM_LOCAL_PARAMETERS_ARB, &count);
    for (GLint index = 0; index < count && index < limit; index++) {
        GLfloat local[4] = {0};
        gl.GetProgramLocalParameterfvARB(target, (GLuint)index, local);
        if (!output->is_fresh || local[0] != 0 || local[1] != 0 || local[2] != 0 || local[3] != 0)
            output->put(&(struct call){&call_table[CALL_glProgramLocalParameter4fvARB],
                                       .args = {{.u = target}, {.i = index}, {.p = local}}},
                        sizeof local, output->data);
    }
}
