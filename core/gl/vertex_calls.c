#include "core/gl/vertex_calls.h"
#include "core/api/pixel_codec.h"
#include "core/gl/fixed_arrays.h"
#include <stdatomic.h>
#include <stdio.h>

/* A family's calls differ only in the count and the type that follow its name. */
static const struct family {
    const char *name;
    GLuint gives;
    GLuint selectors;      /* how many arrays its first argument chooses from, or 0 */
    enum call_id fallback; /* takes doubles */
} families[] = {
    {"glVertexAttrib", 0, MAX_VERTEX_ATTRIBUTES, CALL_glVertexAttrib4dv},
    {"glVertex", ARRAY_POSITION, 0, CALL_glVertex4dv},
    {"glNormal", ARRAY_NORMAL, 0, CALL_glNormal3dv},
    {"glColor", ARRAY_COLOR, 0, CALL_glColor4dv},
    {"glSecondaryColor", ARRAY_SECONDARY_COLOR, 0, CALL_glSecondaryColor3dv},
    {"glFogCoord", ARRAY_FOG, 0, CALL_glFogCoorddv},
    {"glIndex", ARRAY_COLOR_INDEX, 0, CALL_glIndexdv},
    {"glEdgeFlag", ARRAY_EDGE_FLAG, 0, CALL_glEdgeFlagv},
    {"glTexCoord", ARRAY_TEXCOORD0, 0, CALL_glTexCoord4dv},
    {"glMultiTexCoord", ARRAY_TEXCOORD0, ARRAY_TEXCOORD_COUNT, CALL_glMultiTexCoord4dv},
    {"glMaterial", .gives = GIVES_MATERIAL},
    {"glEvalMesh", .gives = GIVES_MESH},
    {"glEval", .gives = GIVES_EVALUATED},
    {"glArrayElement", .gives = GIVES_ELEMENT},
    {"glRect", .gives = GIVES_RECTANGLE},
    {"", .gives = GIVES_NOTHING},
};

static const struct type {
    GLenum name;
    char suffix[4];
    enum value_type kind;
    uint32_t size;
} types[] = {
    {GL_BYTE, "b", VALUE_INT, 1},    {GL_UNSIGNED_BYTE, "ub", VALUE_UINT, 1},
    {GL_SHORT, "s", VALUE_INT, 2},   {GL_UNSIGNED_SHORT, "us", VALUE_UINT, 2},
    {GL_INT, "i", VALUE_INT, 4},     {GL_UNSIGNED_INT, "ui", VALUE_UINT, 4},
    {GL_FLOAT, "f", VALUE_FLOAT, 4}, {GL_DOUBLE, "d", VALUE_DOUBLE, 8},
};

static const struct type *type_named(GLenum name) {
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        if (types[i].name == name)
            return &types[i];
    }
    return NULL;
}

static const struct family *family_of(const struct call_info *info) {
    static _Atomic uint8_t known[CALL_COUNT];
    size_t number = atomic_load_explicit(&known[info->id], memory_order_relaxed);
    if (number)
        return &families[number - 1];
    bool may_give =
        info->flags & (CALL_IN_BLOCK | CALL_MULTI_DRAW) && !(info->flags & CALL_UNSUPPORTED);
    while (*families[number].name && (!may_give || strncmp(info->name, families[number].name,
                                                           strlen(families[number].name)) != 0))
        number++;
    atomic_store_explicit(&known[info->id], (uint8_t)(number + 1), memory_order_relaxed);
    return &families[number];
}

GLuint vertex_call_gives(const struct call *call) {
    const struct family *family = family_of(call->info);
    if (!family->selectors)
        return family->gives;
    GLuint chosen = (GLuint)call->args[0].u - (family->gives ? GL_TEXTURE0 : 0);
    return chosen < family->selectors ? family->gives + chosen : GIVES_NOTHING;
}

static bool is_packed(GLenum type) {
    return type == GL_INT_2_10_10_10_REV || type == GL_UNSIGNED_INT_2_10_10_10_REV ||
           type == GL_UNSIGNED_INT_10F_11F_11F_REV;
}

static double decode_integer(uint64_t bits, int width, bool is_signed, bool is_normalized) {
    uint64_t sign = (uint64_t)is_signed << (width - 1), all = ((uint64_t)1 << width) - 1;
    double value = (double)(int64_t)(((bits & all) ^ sign) - sign);
    if (is_normalized)
        value /= (double)(all >> is_signed);
    return is_normalized && value < -1 ? -1 : value;
}

static double decode_component(const struct vertex_attribute *format, const uint8_t *element,
                               int which) {
    const struct type *type = type_named(format->type);
    bool is_half = format->type == GL_HALF_FLOAT || format->type == GL_HALF_FLOAT_OES;
    size_t size = type ? type->size : is_half ? 2 : 4;
    union value value = {0};
    union texel texel;
    memcpy(&value, element + (is_packed(format->type) ? 0 : (size_t)which * size), size);
    if (is_half || format->type == GL_UNSIGNED_INT_10F_11F_11F_REV) {
        pixel_unpack(is_half ? GL_RED : GL_RGB, format->type, &value, 1, &texel);
        return texel.f[is_half ? 0 : which];
    }
    if (is_packed(format->type))
        return decode_integer(value.u >> 10 * which, which < 3 ? 10 : 2,
                              format->type == GL_INT_2_10_10_10_REV, format->is_normalized);
    if (!type)
        return decode_integer(value.u, 32, true, false) / 65536;
    return type->kind == VALUE_FLOAT ? value.f
           : type->kind == VALUE_DOUBLE
               ? value.d
               : decode_integer(value.u, (int)size * 8, type->kind == VALUE_INT,
                                format->is_normalized);
}

void vertex_decode(const struct vertex_attribute *format, const void *element, double values[4]) {
    for (int i = 0; i < 4; i++) {
        int which = format->size == GL_BGRA && i < 3 ? 2 - i : i;
        values[i] = i < format->size ? decode_component(format, element, which) : i == 3;
    }
}

#define MAX_ELEMENT (4 * sizeof(double))

static struct vertex_attribute read_element(const struct call *call, uint8_t element[MAX_ELEMENT]) {
    const struct call_info *info = call->info;
    const struct family *family = family_of(info);
    const char *suffix = info->name + strlen(family->name);
    int first = family->selectors != 0;
    struct vertex_attribute format = {.is_normalized = fixed_array_is_normalized(family->gives) ||
                                                       (*suffix && suffix[1] == 'N'),
                                      .type = GL_UNSIGNED_BYTE};
    size_t size = 0;
    if (*suffix == 'P') {
        format.type = (GLenum)call->args[first].u;
        format.is_normalized |= call_named_integer(call, "normalized", 0) != 0;
        first = info->arg_count - 1;
    }
    for (int i = first; i < info->arg_count; i++) {
        bool is_number = info->args[i].shape == SHAPE_SCALAR;
        size_t more = is_number ? info->args[i].element_size : call->sizes[i];
        if (more <= MAX_ELEMENT - size) {
            memcpy(element + size, is_number ? &call->args[i] : call->args[i].p, more);
            size += more;
        }
    }
    const struct arg_info *arg = &info->args[first];
    format.size = *suffix == 'P' ? suffix[1] - '0' : (GLint)(size / arg->element_size);
    for (size_t i = 0; *suffix != 'P' && i < COUNT_OF(types); i++) {
        if (types[i].kind == arg->type && types[i].size == arg->element_size)
            format.type = types[i].name;
    }
    format.is_integer = family->gives == 0 && *suffix == 'I';
    format.is_double = family->gives == 0 && *suffix == 'L';
    return format;
}

struct vertex_attribute vertex_call_format(const struct call *call) {
    uint8_t element[MAX_ELEMENT];
    return read_element(call, element);
}

void vertex_call_values(const struct call *call, double values[4]) {
    uint8_t element[MAX_ELEMENT] = {0};
    struct vertex_attribute format = read_element(call, element);
    vertex_decode(&format, element, values);
}

static const struct family *family_for(GLuint array) {
    const struct family *family = families;
    while (array - family->gives >= (family->selectors ? family->selectors : 1))
        family++;
    return family;
}

const struct call_info *vertex_call_for(GLuint array, const struct vertex_attribute *format) {
    const struct type *type = type_named(format->type);
    bool is_generic = array < ARRAY_POSITION;
    char name[64], count[2] = {(char)('0' + format->size)};
    if (array == ARRAY_EDGE_FLAG)
        return &call_table[CALL_glEdgeFlagv];
    if (!type || format->size > 4)
        return NULL;
    bool is_fraction =
        format->is_normalized && (type->kind == VALUE_INT || type->kind == VALUE_UINT);
    snprintf(name, sizeof name, "%s%s%s%s%sv", family_for(array)->name,
             format->is_double    ? "L"
             : format->is_integer ? "I"
                                  : "",
             array == ARRAY_FOG || array == ARRAY_COLOR_INDEX ? "" : count,
             is_generic && is_fraction ? "N" : "", type->suffix);
    const struct call_info *info = call_find(name);
    return info && info->flags & CALL_IN_BLOCK ? info : NULL;
}

static enum call_id convert(GLuint array, const struct vertex_attribute *format,
                            const void *element, struct unpacked_call *into) {
    double values[4];
    vertex_decode(format, element, values);
    if (!format->is_integer) {
        memcpy(into->room, values, sizeof values);
        return family_for(array)->fallback;
    }
    for (size_t i = 0; i < COUNT_OF(values); i++)
        memcpy((GLint *)into->room + i, &(int64_t){(int64_t)values[i]}, sizeof(GLint));
    const struct type *type = type_named(format->type);
    return type && type->kind == VALUE_UINT ? CALL_glVertexAttribI4uiv : CALL_glVertexAttribI4iv;
}

void vertex_call_make(const struct call_info *info, GLuint array,
                      const struct vertex_attribute *format, const void *element,
                      struct unpacked_call *into) {
    struct call *call = &into->call;
    if (info)
        memcpy(into->room, element, vertex_attribute_size(format));
    call->info = info ? info : &call_table[convert(array, format, element, into)];
    call->args[0].u = array < ARRAY_POSITION ? array : GL_TEXTURE0 + array - ARRAY_TEXCOORD0;
    call->args[call->info->arg_count - 1].p = into->room;
    packed_measure(call);
}
