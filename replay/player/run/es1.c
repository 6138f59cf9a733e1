#include "replay/player/run/es1.h"
#include "core/gl/buffer.h"
#include "core/gl/fixed_arrays.h"
#include "core/gl/fixed_state.h"
#include "core/gl/quirks.h"
#include <string.h>

/* Between draws, an array has one of these types, which ES 1 lacks, in place of its own. */
#define FOR_FIXED GL_INT
#define FOR_BYTES GL_DOUBLE
#define FIXED_ONE 65536.0f

#define SAME(name, from, to)                                                                       \
    { CALL_gl##name##from, CALL_gl##name##to }
#define BOTH(name) SAME(name, x, f), SAME(name, xv, fv)

/* Each takes the same arguments, in other types. */
static const enum call_id forms[][2] = {
    SAME(Ortho, f, ),
    SAME(Ortho, x, ),
    SAME(Frustum, f, ),
    SAME(Frustum, x, ),
    SAME(ClipPlane, f, ),
    SAME(ClipPlane, x, ),
    SAME(LoadMatrix, x, f),
    SAME(MultMatrix, x, f),
    SAME(Rotate, x, f),
    SAME(Scale, x, f),
    SAME(Translate, x, f),
    BOTH(Light),
    BOTH(LightModel),
    BOTH(Material),
    BOTH(TexEnv),
    BOTH(Fog),
    BOTH(TexParameter),
    BOTH(PointParameter),
    SAME(AlphaFunc, x, ),
    SAME(ClearColor, x, ),
    SAME(ClearDepth, x, f),
    SAME(DepthRange, x, f),
    SAME(LineWidth, x, ),
    SAME(PointSize, x, ),
    SAME(PolygonOffset, x, ),
    SAME(SampleCoverage, x, ),
    SAME(Color4, x, f),
    SAME(Normal3, x, f),
    SAME(MultiTexCoord4, x, f),
};

/* A choice is passed as it is, even to a call that takes fixed-point numbers. */
static bool takes_choice(const struct call *call) {
    GLenum pname = (GLenum)call_named_integer(call, "pname", 0);
    if (call->info->canonical == CALL_glTexParameterx ||
        call->info->canonical == CALL_glTexParameterxv)
        return pname != GL_TEXTURE_MAX_ANISOTROPY_EXT;
    for (size_t i = 0; pname && i < fixed_group_count; i++) {
        for (const struct fixed_row *row = fixed_groups[i].rows; row->words; row++) {
            if (row->pnames[0] == pname)
                return row->type != VALUE_FLOAT;
        }
    }
    return false;
}

static GLfloat number_of(const struct arg_info *arg, const void *word, GLfloat one) {
    union {
        GLfloat real;
        GLint fixed;
    } number;
    memcpy(&number, word, sizeof number);
    return arg->type == VALUE_FLOAT ? number.real : (GLfloat)number.fixed / one;
}

static void change_form(struct call *call, const struct call_info *form, union es1_room *room) {
    GLfloat one = takes_choice(call) ? 1 : FIXED_ONE;
    *room = (union es1_room){.doubles = {0}};
    for (int i = 0; i < form->arg_count; i++) {
        const struct arg_info *from = &call->info->args[i], *to = &form->args[i];
        union value *value = &call->args[i];
        size_t count = to->shape == SHAPE_SCALAR ? 0 : call->sizes[i] / sizeof(GLint);
        for (size_t at = 0; at < count && at < COUNT_OF(room->floats); at++) {
            GLfloat number = number_of(from, (const GLint *)value->p + at, one);
            if (to->type == VALUE_DOUBLE)
                room->doubles[at] = number;
            else
                room->floats[at] = number;
        }
        if (to->shape != SHAPE_SCALAR)
            value->p = room;
        else if (to->type == VALUE_DOUBLE)
            *value = (union value){.d = number_of(from, value, one)};
        else if (to->type == VALUE_FLOAT)
            *value = (union value){.f = number_of(from, value, one)};
    }
    call->info = form;
}

static bool stands_for_es1(const struct player *player) {
    return capture_context_kind(player->capture, player->context->id).profile == PROFILE_ES1 &&
           gl_is_desktop();
}

static void disguise_type(struct call *call) {
    union value *type = &call->args[call_arg_index(call->info, "type")], *stride = type + 1;
    if (type->u == GL_FIXED) {
        type->u = FOR_FIXED;
    } else if (type->u == GL_BYTE && call->info->canonical != CALL_glNormalPointer) {
        type->u = FOR_BYTES;
        stride->i = stride->i ? stride->i : call->args[0].i;
    }
}

void es1_translate(const struct player *player, struct call *call, union es1_room *room) {
    enum call_id id = call->info->canonical;
    if ((id == CALL_glVertexPointer || id == CALL_glNormalPointer || id == CALL_glColorPointer ||
         id == CALL_glTexCoordPointer) &&
        stands_for_es1(player))
        disguise_type(call);
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        if (forms[i][0] == id && gl_is_desktop())
            change_form(call, &call_table[forms[i][1]], room);
    }
}

static void point(GLuint index, const struct vertex_attribute *attribute) {
    GLuint bound = (GLuint)gl_integer(GL_ARRAY_BUFFER_BINDING);
    gl.BindBuffer(GL_ARRAY_BUFFER, attribute->buffer);
    fixed_array_point(index, attribute, attribute->pointer);
    gl.BindBuffer(GL_ARRAY_BUFFER, bound);
}

/* Leaves the bytes that the draw reads in `array`, which has them already if they are the client's.
 */
static bool fetch(const struct vertex_attribute *attribute, const struct draw_extent *extent,
                  struct client_array *array) {
    size_t offset, size;
    if (!draw_extent_bytes(extent, attribute, &offset, &size))
        return false;
    if (!attribute->buffer)
        return offset == array->offset && size <= array->data.size;
    GLuint bound = (GLuint)gl_integer(GL_ARRAY_BUFFER_BINDING);
    gl.BindBuffer(GL_ARRAY_BUFFER, attribute->buffer);
    uint64_t start = (uintptr_t)attribute->pointer + offset,
             end = (uint64_t)gl_buffer_parameter(GL_ARRAY_BUFFER, GL_BUFFER_SIZE);
    bool was_read = start <= end && size <= end - start &&
                    buffer_read(GL_ARRAY_BUFFER, (GLint64)start, size, &array->data);
    gl.BindBuffer(GL_ARRAY_BUFFER, bound);
    return was_read;
}

static bool convert(GLuint index, struct vertex_attribute attribute,
                    const struct draw_extent *extent, struct client_array *array) {
    const struct vertex_attribute plain = {.size = attribute.size, .type = GL_FLOAT};
    /* The numbers are those that this driver would make of the array in an ES 1 context. */
    const GLfloat unit = 1 / (FIXED_ONE - (GLfloat)quirk_is_present(QUIRK_FIXED_SCALED_UP));
    struct bytes floats = {0};
    size_t offset, size, components = (size_t)attribute.size;
    attribute.type = attribute.type == FOR_FIXED ? GL_FIXED : GL_BYTE;
    size_t stride = attribute.stride ? (size_t)attribute.stride : vertex_attribute_size(&attribute);
    if (components > 4 || !fetch(&attribute, extent, array) ||
        !draw_extent_bytes(extent, &plain, &offset, &size) || !bytes_resize(&floats, size))
        return false;
    for (size_t at = 0; at < size / sizeof(GLfloat); at++) {
        const uint8_t *vertex = array->data.data + at / components * stride;
        GLint fixed = 0;
        if (attribute.type == GL_FIXED)
            memcpy(&fixed, vertex + at % components * sizeof fixed, sizeof fixed);
        ARRAY_OF(GLfloat, floats)
        [at] = attribute.type == GL_FIXED ? (GLfloat)fixed * unit
                                          : (GLfloat)(int8_t)vertex[at % components];
    }
    bytes_finish(&array->data);
    *array = (struct client_array){floats, offset, true};
    point(index, &plain);
    return true;
}

bool es1_convert_arrays(struct player *player, const struct call *draw, struct es1_arrays *arrays) {
    struct draw_extent extent;
    arrays->converted = 0;
    EACH_ARRAY (index, stands_for_es1(player) ? fixed_arrays_enabled() : 0) {
        struct vertex_attribute attribute = fixed_array_get(index);
        struct client_array *array = &player->client_arrays[index];
        if ((attribute.type != FOR_FIXED && attribute.type != FOR_BYTES) ||
            (!attribute.buffer && !array->is_set))
            continue;
        if (!arrays->converted && !draw_extent_of(draw, &extent))
            return false;
        if (extent.is_empty)
            return true;
        arrays->converted |= (uint64_t)1 << index;
        arrays->kept[index - ARRAY_POSITION] = attribute;
        if (!convert(index, attribute, &extent, array))
            return false;
    }
    return true;
}

void es1_restore_arrays(const struct es1_arrays *arrays) {
    EACH_ARRAY (index, arrays->converted)
        point(index, &arrays->kept[index - ARRAY_POSITION]);
}
