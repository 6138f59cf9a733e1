/* Reads the rows of state_table.c. The generator takes the setters named here for rows too. */
#include "core/gl/state_table.h"
#include <string.h>

const GLenum all_query_targets[] = {GL_ANY_SAMPLES_PASSED, GL_ANY_SAMPLES_PASSED_CONSERVATIVE,
                                    GL_PRIMITIVES_GENERATED,
                                    GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, GL_TIME_ELAPSED_EXT};

GLuint query_open_on(GLenum target) {
    GLint query = 0;
    gl.GetQueryiv(target, GL_CURRENT_QUERY, &query);
    return (GLuint)query;
}

static void read_switch(const struct state_row *row, GLuint index, struct state_value *value) {
    bool is_on =
        row->index_limit ? gl.IsEnabledi(row->selector, index) : gl.IsEnabled(row->selector);
    if (!is_on)
        value->call.info = &call_table[row->index_limit ? CALL_glDisablei : CALL_glDisable];
    value->is_initial = is_on == (row->initial[0] != 0);
}

bool state_value_is_initial(const struct state_row *row, const struct state_value *value,
                            int which) {
    union value number = value->call.args[value->first + which];
    GLint integer = (GLint)number.i;
    enum value_type type = state_value_arg(value, which)->type;
    if (type == VALUE_FLOAT || type == VALUE_DOUBLE)
        return (type == VALUE_FLOAT ? number.f : number.d) == row->initial[which];
    /* Drivers report a mask of all ones as -1, as INT_MAX, or cut to the buffer's eight bits. */
    if (row->initial[which] == -1)
        return integer == -1 || integer == INT32_MAX || (integer == 0xff && !row->index_limit);
    return integer == (GLint)row->initial[which];
}

static bool is_back_mode(const struct state_row *row) {
    return row->setter == CALL_glPolygonModeNV && row->selector == GL_BACK;
}

static void read_values(const struct state_row *row, GLuint index, struct state_value *value) {
    GLfloat floats[STATE_MAX_VALUES] = {0};
    GLdouble doubles[STATE_MAX_VALUES] = {0};
    /* As a GLint, a mask with its top bit set may be clamped, and lose the low bits too. */
    GLint64 integers[STATE_MAX_VALUES] = {0};
    for (int i = 0; i < 4 && row->pnames[i]; i++) {
        enum value_type type = state_value_arg(value, i)->type;
        if (row->index_limit && type == VALUE_DOUBLE)
            gl.GetDoublei_v(row->pnames[i], index, doubles + i);
        else if (row->index_limit && type == VALUE_FLOAT)
            (gl_is_desktop() ? gl.GetFloati_v : gl.GetFloati_vOES)(row->pnames[i], index,
                                                                   floats + i);
        else if (row->index_limit)
            gl.GetInteger64i_v(row->pnames[i], index, integers + i);
        else if (type == VALUE_DOUBLE)
            gl.GetDoublev(row->pnames[i], doubles + i);
        else if (type == VALUE_FLOAT)
            gl.GetFloatv(row->pnames[i], floats + i);
        else
            gl.GetInteger64v(row->pnames[i], integers + i);
    }
    value->is_initial = !row->depends_on_surface;
    for (int i = 0; i < value->count; i++) {
        enum value_type type = state_value_arg(value, i)->type;
        union value *arg = &value->call.args[value->first + i];
        if (type == VALUE_DOUBLE)
            arg->d = doubles[i];
        else if (type == VALUE_FLOAT)
            arg->f = floats[i];
        else
            arg->i = type == VALUE_INT ? integers[i] : (int64_t)(GLuint)integers[i];
        value->is_initial &= state_value_is_initial(row, value, i);
    }
    /* The query gives the front's mode first, which an earlier row sets for both. */
    if (is_back_mode(row)) {
        value->call.args[value->first].i = integers[1];
        value->is_initial = integers[1] == integers[0];
    }
    if (row->vector_length)
        memcpy(value->vector, floats, sizeof floats);
}

static void read_boxes(struct state_value *value) {
    union value *args = value->call.args;
    if (args[1].u > STATE_MAX_BOXES)
        args[1].u = STATE_MAX_BOXES;
    for (GLuint i = 0; i < args[1].u; i++)
        gl.GetIntegeri_v(GL_WINDOW_RECTANGLE_EXT, i, value->boxes[i]);
    args[2].p = value->boxes;
}

bool state_read(const struct state_row *row, GLuint index, struct state_value *value) {
    *value = (struct state_value){.call.info = &call_table[row->setter]};
    if (row->profiles && !(row->profiles & 1u << gl_context_kind().profile))
        return false;
    if (row->selector)
        value->call.args[value->first++].u = row->selector;
    if (row->index_limit)
        value->call.args[value->first++].u = index;
    value->count = row->vector_length
                       ? row->vector_length
                       : value->call.info->arg_count - value->first - state_row_has_boxes(row);
    gl_take_error();
    if (value->count)
        read_values(row, index, value);
    else
        read_switch(row, index, value);
    if (state_row_has_boxes(row))
        read_boxes(value);
    return !gl_take_error();
}

/* The advanced equations, such as GL_MULTIPLY, can be set only for colour and alpha at once. */
struct call state_value_setter(const struct state_value *value) {
    struct call call = value->call;
    enum call_id id = call.info->id;
    int last = call.info->arg_count - 1;
    if (call.info->args[last].shape != SHAPE_SCALAR)
        call.args[last].p = (void *)value->boxes;
    if ((id == CALL_glBlendEquationSeparate || id == CALL_glBlendEquationSeparatei) &&
        call.args[value->first].u == call.args[value->first + 1].u)
        call.info = &call_table[value->first ? CALL_glBlendEquationi : CALL_glBlendEquation];
    return call;
}

void state_visit(state_visitor visit, void *data) {
    GLuint previous_framebuffer = (GLuint)gl_integer(GL_DRAW_FRAMEBUFFER_BINDING), framebuffer;
    GLuint previous_renderbuffer = (GLuint)gl_integer(GL_RENDERBUFFER_BINDING), renderbuffer;
    /* GL clamps the stencil reference to the bound framebuffer's bits when asked for it. */
    gl.GenRenderbuffers(1, &renderbuffer);
    gl.BindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    gl.RenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH24_STENCIL8, 1, 1);
    gl.GenFramebuffers(1, &framebuffer);
    gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    gl.FramebufferRenderbuffer(GL_DRAW_FRAMEBUFFER, GL_DEPTH_STENCIL_ATTACHMENT, GL_RENDERBUFFER,
                               renderbuffer);
    gl.CheckFramebufferStatus(GL_DRAW_FRAMEBUFFER);
    /* That would have the front's pnames tell of the rows in state_table_fixed.c. */
    bool asks_back = gl_has_fixed_function() && gl_integer(GL_ACTIVE_STENCIL_FACE_EXT) == GL_BACK;
    if (asks_back)
        gl.ActiveStencilFaceEXT(GL_FRONT);
    for (const struct state_row *row = state_rows; row < state_rows + state_row_count; row++) {
        GLuint count = row->index_limit ? (GLuint)gl_integer(row->index_limit) : 1;
        struct state_value value;
        for (GLuint index = 0; index < count && state_read(row, index, &value); index++)
            visit(row, index, &value, data);
    }
    if (asks_back)
        gl.ActiveStencilFaceEXT(GL_BACK);
    gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, previous_framebuffer);
    gl.DeleteFramebuffers(1, &framebuffer);
    gl.DeleteRenderbuffers(1, &renderbuffer);
    if (gl.IsRenderbuffer(previous_renderbuffer))
        gl.BindRenderbuffer(GL_RENDERBUFFER, previous_renderbuffer);
    gl_take_error();
}

bool state_repeats_first_buffer(const struct state_row *row, const struct state_value *value) {
    struct state_value first;
    if (is_back_mode(row))
        return value->is_initial;
    if (!state_row_refines(row) || !state_read(row, 0, &first))
        return false;
    for (int i = first.first; i < first.first + first.count; i++) {
        /* glViewport takes whole pixels only. */
        if (first.call.args[i].u != value->call.args[i].u ||
            (row->setter == CALL_glViewportIndexedfOES &&
             first.call.args[i].f != (float)(GLint)first.call.args[i].f))
            return false;
    }
    return first.call.info == value->call.info;
}

void window_rectangles_lift(struct state_value *kept) {
    const struct state_row *row = state_rows;
    while (!state_row_has_boxes(row))
        row++;
    if (!state_read(row, 0, kept))
        kept->is_initial = true;
    if (!kept->is_initial)
        gl.WindowRectanglesEXT(GL_EXCLUSIVE_EXT, 0, NULL);
}

void window_rectangles_restore(const struct state_value *kept) {
    if (!kept->is_initial)
        gl.WindowRectanglesEXT((GLenum)kept->call.args[0].u, (GLsizei)kept->call.args[1].i,
                               kept->boxes[0]);
}
