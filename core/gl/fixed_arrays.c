#include "core/gl/fixed_arrays.h"

#define BIT(index) ((uint64_t)1 << (index))

struct row {
    const char *name;
    enum call_id setter;
    GLenum is_enabled, stride, buffer, pointer, type, size; /* pnames; the last two may be 0 */
    GLint initial_size;
};

#define ROW(name, setter, prefix, type, size, initial_size)                                        \
    {                                                                                              \
        name, CALL_##setter, prefix, prefix##_STRIDE, prefix##_BUFFER_BINDING, prefix##_POINTER,   \
            type, size, initial_size                                                               \
    }
#define TYPED(name, setter, prefix, size)                                                          \
    ROW(name, setter, GL_##prefix, GL_##prefix##_TYPE, 0, size)
#define SIZED(name, setter, prefix, size)                                                          \
    ROW(name, setter, GL_##prefix, GL_##prefix##_TYPE, GL_##prefix##_SIZE, size)
#define UNIT(number) SIZED("gl_MultiTexCoord" #number, glTexCoordPointer, TEXTURE_COORD_ARRAY, 4)

/* In the order of their indices. */
static const struct row rows[VERTEX_ARRAY_COUNT - ARRAY_POSITION] = {
    SIZED("gl_Vertex", glVertexPointer, VERTEX_ARRAY, 4),
    TYPED("gl_Normal", glNormalPointer, NORMAL_ARRAY, 3),
    SIZED("gl_Color", glColorPointer, COLOR_ARRAY, 4),
    SIZED("gl_SecondaryColor", glSecondaryColorPointer, SECONDARY_COLOR_ARRAY, 3),
    TYPED("gl_FogCoord", glFogCoordPointer, FOG_COORD_ARRAY, 1),
    TYPED("colour index", glIndexPointer, INDEX_ARRAY, 1),
    ROW("edge flag", glEdgeFlagPointer, GL_EDGE_FLAG_ARRAY, 0, 0, 1),
    {"point size", CALL_glPointSizePointerOES, GL_POINT_SIZE_ARRAY_OES,
     GL_POINT_SIZE_ARRAY_STRIDE_OES, GL_POINT_SIZE_ARRAY_BUFFER_BINDING_OES,
     GL_POINT_SIZE_ARRAY_POINTER_OES, GL_POINT_SIZE_ARRAY_TYPE_OES, 0, 1},
    UNIT(0),
    UNIT(1),
    UNIT(2),
    UNIT(3),
    UNIT(4),
    UNIT(5),
    UNIT(6),
    UNIT(7),
};

static const struct row *row_of(GLuint index) {
    return &rows[index - ARRAY_POSITION];
}

const char *fixed_array_name(GLuint index) {
    return row_of(index)->name;
}

GLenum fixed_array_switch(GLuint index) {
    return row_of(index)->is_enabled;
}

bool fixed_array_is_normalized(GLuint index) {
    return index == ARRAY_NORMAL || index == ARRAY_COLOR || index == ARRAY_SECONDARY_COLOR;
}

uint64_t fixed_arrays_offered(void) {
    struct context_kind kind = gl_context_kind();
    if (!profile_has_fixed_function(kind.profile))
        return 0;
    bool is_es = kind.profile == PROFILE_ES1;
    GLint units = gl_integer(kind.version >= 20 ? GL_MAX_TEXTURE_COORDS : GL_MAX_TEXTURE_UNITS);
    units = units < ARRAY_TEXCOORD_COUNT ? units : ARRAY_TEXCOORD_COUNT;
    return BIT(ARRAY_POSITION) | BIT(ARRAY_NORMAL) | BIT(ARRAY_COLOR) |
           (BIT(units) - 1) << ARRAY_TEXCOORD0 |
           (is_es ? BIT(ARRAY_POINT_SIZE)
                  : BIT(ARRAY_SECONDARY_COLOR) | BIT(ARRAY_FOG) | BIT(ARRAY_COLOR_INDEX) |
                        BIT(ARRAY_EDGE_FLAG));
}

/* Returns what `leave_unit` takes. */
static GLenum enter_unit(GLuint index) {
    if (index < ARRAY_TEXCOORD0)
        return 0;
    GLenum active = (GLenum)gl_integer(GL_CLIENT_ACTIVE_TEXTURE);
    gl.ClientActiveTexture(GL_TEXTURE0 + index - ARRAY_TEXCOORD0);
    return active;
}

static void leave_unit(GLenum active) {
    if (active)
        gl.ClientActiveTexture(active);
}

uint64_t fixed_arrays_enabled(void) {
    uint64_t offered = fixed_arrays_offered(), enabled = 0;
    GLenum active = offered ? (GLenum)gl_integer(GL_CLIENT_ACTIVE_TEXTURE) : 0;
    EACH_ARRAY (index, offered) {
        if (index >= ARRAY_TEXCOORD0)
            gl.ClientActiveTexture(GL_TEXTURE0 + index - ARRAY_TEXCOORD0);
        enabled |= gl.IsEnabled(row_of(index)->is_enabled) ? BIT(index) : 0;
    }
    leave_unit(active);
    return enabled;
}

struct vertex_attribute fixed_array_get(GLuint index) {
    const struct row *row = row_of(index);
    GLenum active = enter_unit(index);
    struct vertex_attribute attribute = {
        .is_enabled = gl.IsEnabled(row->is_enabled),
        .is_normalized = fixed_array_is_normalized(index),
        .size = row->size ? gl_integer(row->size) : row->initial_size,
        .stride = gl_integer(row->stride),
        .type = row->type ? (GLenum)gl_integer(row->type) : GL_UNSIGNED_BYTE,
        .buffer = (GLuint)gl_integer(row->buffer),
    };
    gl.GetPointerv(row->pointer, &attribute.pointer);
    leave_unit(active);
    return attribute;
}

void fixed_array_enable(GLuint index, bool is_enabled) {
    GLenum active = enter_unit(index);
    (is_enabled ? gl.EnableClientState : gl.DisableClientState)(row_of(index)->is_enabled);
    leave_unit(active);
}

static struct call pointer_call(GLuint index, const struct vertex_attribute *format,
                                const void *pointer) {
    const struct row *row = row_of(index);
    struct call call = {.info = &call_table[row->setter]};
    union value *arg = call.args;
    if (row->size)
        arg++->i = format->size;
    if (row->type)
        arg++->u = format->type;
    arg++->i = format->stride;
    arg->p = (void *)pointer;
    return call;
}

void fixed_array_point(GLuint index, const struct vertex_attribute *format, const void *pointer) {
    const api_function setters[] = {
        (api_function)gl.VertexPointer,   (api_function)gl.NormalPointer,
        (api_function)gl.ColorPointer,    (api_function)gl.SecondaryColorPointer,
        (api_function)gl.FogCoordPointer, (api_function)gl.IndexPointer,
        (api_function)gl.EdgeFlagPointer, (api_function)gl.PointSizePointerOES};
    struct call call = pointer_call(index, format, pointer);
    GLenum active = enter_unit(index);
    call.info->invoke(active ? (api_function)gl.TexCoordPointer : setters[index - ARRAY_POSITION],
                      &call);
    leave_unit(active);
}

static struct call plain_call(enum call_id id, uint64_t first, uint64_t second) {
    return (struct call){&call_table[id], .args = {{first}, {second}}};
}

void fixed_arrays_visit_setters(void (*visit)(struct fixed_setter *setter, void *data),
                                void *data) {
    EACH_ARRAY (index, fixed_arrays_offered()) {
        const struct row *row = row_of(index);
        struct vertex_attribute array = fixed_array_get(index);
        bool is_initial = !array.buffer && !array.pointer && !array.stride &&
                          array.size == row->initial_size && (!row->type || array.type == GL_FLOAT);
        struct fixed_setter setters[] = {
            {plain_call(CALL_glClientActiveTexture, GL_TEXTURE0 + index - ARRAY_TEXCOORD0, 0), true,
             is_initial && !array.is_enabled, 0},
            {plain_call(CALL_glBindBuffer, GL_ARRAY_BUFFER, array.buffer), true, is_initial, 0},
            {pointer_call(index, &array, array.pointer), false, is_initial, array.buffer},
            {plain_call(array.is_enabled ? CALL_glEnableClientState : CALL_glDisableClientState,
                        row->is_enabled, 0),
             false, !array.is_enabled, 0},
        };
        for (size_t i = index < ARRAY_TEXCOORD0; i < COUNT_OF(setters); i++)
            visit(&setters[i], data);
    }
}
