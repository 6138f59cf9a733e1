#include "core/api/effects.h"
#include "core/api/texture_target.h"

_Static_assert(PIECE_COUNT <= 64 && OBJECT_KIND_COUNT <= 16, "struct call_effects holds bits");

static uint64_t number_of(const struct call *call, struct effect_operand operand) {
    return operand.arg >= 0                ? call->args[operand.arg].u
           : operand.arg == OPERAND_RESULT ? call->result.u
                                           : operand.constant;
}

static bool is_enum(const struct call *call, struct effect_operand operand) {
    return operand.arg >= 0 && call->info->args[operand.arg].type == VALUE_ENUM;
}

/* Faces, lights, planes, coordinates and texture units count from 0. */
static uint64_t index_of(const struct call *call, struct effect_operand operand) {
    uint64_t number = number_of(call, operand);
    if (!is_enum(call, operand))
        return number;
    if (number == GL_FRONT_AND_BACK)
        return EVERY_INDEX;
    return number - (number >= GL_TEXTURE0      ? GL_TEXTURE0
                     : number >= GL_LIGHT0      ? GL_LIGHT0
                     : number >= GL_CLIP_PLANE0 ? GL_CLIP_PLANE0
                     : number >= GL_S           ? GL_S
                                                : GL_FRONT);
}

static struct reference bound_to(enum object_kind kind, GLenum target) {
    target = target ? target : object_identifier(kind);
    return (struct reference){kind, true, target == GL_FRAMEBUFFER ? GL_DRAW_FRAMEBUFFER : target,
                              0};
}

static struct reference reference_of(const struct call *call, struct effect_operand operand) {
    uint64_t number = number_of(call, operand);
    if (operand.is_bound)
        return bound_to(operand.kind, (GLenum)number);
    if (operand.kind != OBJECT_BY_ENUM)
        return (struct reference){operand.kind, .name = number};
    return (struct reference){call_object_kind(call, operand.arg), false,
                              (GLenum)call->args[call->info->args[operand.arg].second_index].u,
                              number};
}

/* Some calls take an enum where others take bits. */
static GLbitfield bits_of(GLenum name) {
    switch (name) {
    case GL_READ_ONLY:
        return GL_MAP_READ_BIT;
    case GL_WRITE_ONLY:
        return GL_MAP_WRITE_BIT;
    case GL_READ_WRITE:
        return GL_MAP_READ_BIT | GL_MAP_WRITE_BIT;
    case GL_DEPTH:
    case GL_DEPTH_COMPONENT:
        return GL_DEPTH_BUFFER_BIT;
    case GL_STENCIL:
    case GL_STENCIL_INDEX:
        return GL_STENCIL_BUFFER_BIT;
    case GL_DEPTH_STENCIL:
        return GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT;
    default:
        return GL_COLOR_BUFFER_BIT;
    }
}

/* Some targets belong to an object that is bound, and not to the context. */
static void place_binding(struct effect *effect) {
    if (!effect->key)
        effect->key = object_identifier(effect->value.kind);
    if (effect->key == GL_ELEMENT_ARRAY_BUFFER) {
        effect->owner = bound_to(OBJECT_VERTEX_ARRAY, 0);
        effect->piece = PIECE_VERTEX_BUFFER;
        effect->index = GL_ELEMENT_ARRAY_BUFFER;
        effect->key = 0;
    } else if (effect->key == GL_TRANSFORM_FEEDBACK_BUFFER && effect->index != EVERY_INDEX) {
        effect->owner = bound_to(OBJECT_FEEDBACK, 0);
    }
}

/* Each rule has two turns, and only a key that stands for two takes the second. */
bool effect_next(struct effect *effect) {
    const struct call *call = effect->call;
    const struct call_effects *effects = &call_effects[call->info->id];
    if (effect->turn % 2) {
        effect->key = effect->piece == PIECE_BINDING ? GL_READ_FRAMEBUFFER : GL_STENCIL_ATTACHMENT;
        effect->turn++;
        return true;
    }
    if (effect->turn / 2 == effects->rule_count)
        return false;
    const struct effect_rule *rule = &effect_rules[effects->first_rule + effect->turn / 2];
    *effect = (struct effect){call,
                              rule->verb,
                              rule->piece,
                              rule->setter,
                              reference_of(call, rule->owner),
                              (GLenum)number_of(call, rule->key),
                              index_of(call, rule->index),
                              number_of(call, rule->count),
                              reference_of(call, rule->value),
                              effect->turn + 2};
    if (effect->owner.kind == OBJECT_TEXTURE && texture_is_proxy(effect->owner.target))
        return effect_next(effect);
    if (rule->piece == PIECE_ACTIVE_UNIT)
        effect->value.name = index_of(call, rule->value);
    else if (rule->piece == PIECE_BINDING || rule->piece == PIECE_INDEXED_BINDING)
        place_binding(effect);
    else if ((rule->piece == PIECE_IMAGES || rule->piece == PIECE_MAPPING) &&
             is_enum(call, rule->key))
        effect->key = bits_of(effect->key);
    if ((rule->piece == PIECE_BINDING && effect->key == GL_FRAMEBUFFER) ||
        (rule->piece == PIECE_ATTACHMENT && effect->key == GL_DEPTH_STENCIL_ATTACHMENT)) {
        effect->key = rule->piece == PIECE_BINDING ? GL_DRAW_FRAMEBUFFER : GL_DEPTH_ATTACHMENT;
        effect->turn--;
    }
    return true;
}

bool call_life_name(const struct call *call, size_t which, struct reference *object) {
    int last = call->info->arg_count - 1;
    if (call->info->result->object) {
        *object = (struct reference){call->info->result->object, .name = call->result.u};
        return !which;
    }
    *object = (struct reference){call_object_kind(call, last), .name = call->args[last].u};
    if (!object->kind || call->info->args[last].shape == SHAPE_SCALAR)
        return object->kind && !which;
    if (call->sizes[last] == NO_DATA || !call->args[last].p ||
        which >= call->sizes[last] / sizeof(GLuint))
        return false;
    object->name = ((const GLuint *)call->args[last].p)[which];
    return true;
}
