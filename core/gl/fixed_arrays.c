#include "core/gl/fixed_array_row.h"

#define BIT(index) ((uint64_t)1 << (index))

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
static const struct fixed_array_row rows[VERTEX_ARRAY_COUNT - ARRAY_POSITION] = {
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

const struct fixed_array_row *fixed_array_row(GLuint index) {
    return &rows[index - ARRAY_POSITION];
}

const char *fixed_array_name(GLuint index) {
    return fixed_array_row(index)->name;
}

GLenum fixed_array_switch(GLuint index) {
    return fixed_array_row(index)->is_enabled;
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
        enabled |= gl.IsEnabled(fixed_array_row(index)->is_enabled) ? BIT(index) : 0;
    }
    leave_unit(active);
    return enabled;
}

struct vertex_attribute fixed_array_get(GLuint index) {
    const struct fixed_array_row *row = fixed_array_row(index);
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
    (is_enabled ? gl.EnableClientState : gl.DisableClientState)(fixed_array_row(index)->is_enabled);
    leave_unit(active);
}

void fixed_array_point(GLuint index, const struct vertex_attribute *format, const void *pointer) {
    GLenum active = enter_unit(index);
    if (index == ARRAY_EDGE_FLAG)
        gl.EdgeFlagPointer(format->stride, pointer);
    else if (fixed_array_row(index)->size)
        (index == ARRAY_POSITION ? gl.VertexPointer
         : index == ARRAY_COLOR  ? gl.ColorPointer
         : index == ARRAY_SECONDARY_COLOR
             ? gl.SecondaryColorPointer
             : gl.TexCoordPointer)(format->size, format->type, format->stride, pointer);
    else
        (index == ARRAY_NORMAL ? gl.NormalPointer
         : index == ARRAY_FOG  ? gl.FogCoordPointer
         : index == ARRAY_COLOR_INDEX
             ? gl.IndexPointer
             : gl.PointSizePointerOES)(format->type, format->stride, pointer);
    leave_unit(active);
}
