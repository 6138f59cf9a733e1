#include "core/gl/typed_values.h"
#include "core/api/effects.h"
#include "core/api/texture_target.h"

/* Where a type is kept. */
struct slot {
    struct map *map;
    uint64_t key;
};

static struct slot constant_slot(struct set_types types, GLuint index) {
    return (struct slot){types.of_context, object_key(OBJECT_NONE, index)};
}

/* Each context has its own texture 0 of each target. */
static struct slot border_slot(struct set_types types, GLenum target, GLuint sampler) {
    if (sampler)
        return (struct slot){types.of_group, object_key(OBJECT_SAMPLER, sampler)};
    const struct texture_target *row = texture_target_find(target);
    GLuint texture = row ? (GLuint)gl_integer(row->binding) : 0;
    return (struct slot){texture ? types.of_group : types.of_context,
                         object_key(OBJECT_TEXTURE, texture ? texture : target)};
}

static enum value_type type_in(struct slot slot) {
    uint64_t type = map_get(slot.map, slot.key);
    return type ? (enum value_type)type : VALUE_FLOAT;
}

static bool put_type(struct slot slot, enum value_type type) {
    return map_put(slot.map, slot.key, type == VALUE_FLOAT ? 0 : type);
}

/* The letter after "glVertexAttrib" tells whether the values are kept as they are given. */
static enum value_type vertex_constant_type(const struct call_info *info) {
    char form = info->name[sizeof "glVertexAttrib" - 1];
    return form == 'I' || form == 'L' ? info->args[1].type : VALUE_FLOAT;
}

static bool follow_border(struct set_types types, const struct call *call, enum value_type type) {
    bool is_sampler = call->info->args[0].object == OBJECT_SAMPLER;
    GLuint first = (GLuint)call->args[0].u;
    return call->args[1].u != GL_TEXTURE_BORDER_COLOR ||
           put_type(border_slot(types, first, is_sampler ? first : 0), type);
}

static bool forget_deleted(struct set_types types, const struct call *call) {
    const GLuint *names = call->args[1].p;
    for (int64_t i = 0; names && types.of_group->count && i < call->args[0].i; i++)
        map_put(types.of_group, object_key(call_object_kind(call, 1), names[i]), 0);
    return true;
}

bool set_types_follow(struct set_types types, const struct call *call) {
    if (call_changes(call->info, PIECE_BIT(CONSTANT)))
        return put_type(constant_slot(types, (GLuint)call->args[0].u),
                        vertex_constant_type(call->info));
    switch (call->info->canonical) {
    /* The plain integer forms convert a colour to floats. */
    case CALL_glTexParameterfv:
    case CALL_glTexParameteriv:
    case CALL_glSamplerParameterfv:
    case CALL_glSamplerParameteriv:
        return follow_border(types, call, VALUE_FLOAT);
    case CALL_glTexParameterIiv:
    case CALL_glSamplerParameterIiv:
        return follow_border(types, call, VALUE_INT);
    case CALL_glTexParameterIuiv:
    case CALL_glSamplerParameterIuiv:
        return follow_border(types, call, VALUE_UINT);
    case CALL_glDeleteTextures:
    case CALL_glDeleteSamplers:
        return forget_deleted(types, call);
    default:
        return true;
    }
}

struct typed_values vertex_constant_get(struct set_types types, GLuint index) {
    struct typed_values constant = {type_in(constant_slot(types, index)), .f = {0, 0, 0, 1}};
    if (constant.type == VALUE_FLOAT)
        gl.GetVertexAttribfv(index, GL_CURRENT_VERTEX_ATTRIB, constant.f);
    else if (constant.type == VALUE_DOUBLE)
        gl.GetVertexAttribLdv(index, GL_CURRENT_VERTEX_ATTRIB, constant.d);
    else if (constant.type == VALUE_INT)
        gl.GetVertexAttribIiv(index, GL_CURRENT_VERTEX_ATTRIB, constant.i);
    else
        gl.GetVertexAttribIuiv(index, GL_CURRENT_VERTEX_ATTRIB, constant.u);
    return constant;
}

bool vertex_constant_is_initial(const struct typed_values *constant) {
    return constant->type == VALUE_FLOAT && !(constant->u[0] | constant->u[1] | constant->u[2]) &&
           constant->f[3] == 1;
}

enum call_id vertex_constant_setter(const struct typed_values *constant) {
    return constant->type == VALUE_FLOAT    ? CALL_glVertexAttrib4fv
           : constant->type == VALUE_DOUBLE ? CALL_glVertexAttribL4dv
           : constant->type == VALUE_INT    ? CALL_glVertexAttribI4iv
                                            : CALL_glVertexAttribI4uiv;
}

struct typed_values border_color_get(struct set_types types, GLenum target, GLuint sampler) {
    struct typed_values color = {.type = type_in(border_slot(types, target, sampler))};
    GLuint owner = sampler ? sampler : target;
    if (color.type == VALUE_FLOAT)
        (sampler ? gl.GetSamplerParameterfv : gl.GetTexParameterfv)(owner, GL_TEXTURE_BORDER_COLOR,
                                                                    color.f);
    else if (color.type == VALUE_INT)
        (sampler ? gl.GetSamplerParameterIiv
                 : gl.GetTexParameterIiv)(owner, GL_TEXTURE_BORDER_COLOR, color.i);
    else
        (sampler ? gl.GetSamplerParameterIuiv
                 : gl.GetTexParameterIuiv)(owner, GL_TEXTURE_BORDER_COLOR, color.u);
    return color;
}

enum call_id border_color_setter(const struct typed_values *color, bool is_sampler) {
    if (color->type == VALUE_FLOAT)
        return is_sampler ? CALL_glSamplerParameterfv : CALL_glTexParameterfv;
    if (color->type == VALUE_INT)
        return is_sampler ? CALL_glSamplerParameterIiv : CALL_glTexParameterIiv;
    return is_sampler ? CALL_glSamplerParameterIuiv : CALL_glTexParameterIuiv;
}
