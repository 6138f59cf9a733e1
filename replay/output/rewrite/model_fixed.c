/* Fixed-function state: what goes by the active unit or matrix, and the stacks. */
#include "core/gl/fixed_state.h"
#include "replay/output/rewrite/model.h"

static uint32_t part(const struct model *model, enum context_part which) {
    return model->context->parts[which];
}

static uint32_t state_slot(struct model *model, enum call_id setter) {
    return SLOT(model, part(model, PART_STATE), PIECE_STATE, setter, 0);
}

/* The slot of the matrix on top. Its value is the slot of the level below, and so on down. */
static uint32_t matrix_slot(struct model *model, GLenum mode) {
    uint32_t unit = mode == GL_TEXTURE ? model_get(model, part(model, PART_UNIT)) : 0;
    return SLOT(model, part(model, PART_STATE), PIECE_MATRIX, mode ? mode : GL_MODELVIEW, unit);
}

static uint32_t push_level(struct model *model, uint32_t stack) {
    uint32_t level = model_new_slot(model, 0);
    model_set(model, level, SLOT_AT(model, stack)->value);
    return SLOT_AT(model, stack)->value = level;
}

/* A push is kept with its pop, or not at all. */
static uint32_t pop_level(struct model *model, uint32_t stack) {
    uint32_t level = SLOT_AT(model, stack)->value, below = model_get(model, level);
    model_access(model, ACCESS_FOLLOW, level);
    SLOT_AT(model, stack)->value = level ? below : 0;
    return level;
}

static void note_matrix(struct model *model, const struct effect *effect) {
    enum effect_verb verb = effect->verb;
    uint32_t top = matrix_slot(model, verb == VERB_READS
                                          ? GL_MODELVIEW
                                          : model_get(model, state_slot(model, CALL_glMatrixMode)));
    if (verb != VERB_SETS && verb != VERB_ENDS)
        model_access(model, ACCESS_READ, top);
    if (verb == VERB_BEGINS)
        push_level(model, top);
    else if (verb == VERB_ENDS)
        pop_level(model, top);
    if (verb != VERB_READS && verb != VERB_BEGINS)
        model_access(model, ACCESS_REPLACE, top);
}

/* Copies a slot's value into a level, or back. What comes back may be all that the slot holds. */
static void carry(struct model *model, uint32_t level, uint32_t slot, bool is_push) {
    uint32_t copy = SLOT(model, level, slot);
    model_access(model, is_push ? ACCESS_READ : ACCESS_WRITE, slot);
    SLOT_AT(model, is_push ? copy : slot)->value = SLOT_AT(model, is_push ? slot : copy)->value;
}

static uint32_t switches_of(GLbitfield mask) {
    return (mask & (GL_SCISSOR_BIT | GL_ENABLE_BIT) ? SWITCH_SCISSOR : 0) |
           (mask & (GL_DEPTH_BUFFER_BIT | GL_ENABLE_BIT) ? SWITCH_DEPTH_TEST : 0) |
           (mask & (GL_STENCIL_BUFFER_BIT | GL_ENABLE_BIT) ? SWITCH_STENCIL_TEST : 0) |
           (mask & GL_COLOR_BUFFER_BIT ? SWITCH_MASKS_COLOR : 0) |
           (mask & GL_DEPTH_BUFFER_BIT ? SWITCH_MASKS_DEPTH : 0) |
           (mask & GL_STENCIL_BUFFER_BIT ? SWITCH_MASKS_STENCIL : 0);
}

static void carry_attributes(struct model *model, uint32_t level, GLbitfield mask, bool is_push) {
    enum access_mode mode = is_push ? ACCESS_READ : ACCESS_WRITE;
    uint32_t *switches = &model->context->switches, kept = (uint32_t)SLOT_AT(model, level)->layer;
    if (is_push)
        SLOT_AT(model, level)->layer = (int32_t)*switches;
    else
        *switches ^= (*switches ^ kept) & switches_of(mask);
    if (!is_push && mask & GL_SCISSOR_BIT)
        model->context->scissor[2] = 0;
    model_access(model, mode, part(model, PART_STATE));
    if (mask & GL_TRANSFORM_BIT)
        carry(model, level, state_slot(model, CALL_glMatrixMode), is_push);
    if (mask & (GL_COLOR_BUFFER_BIT | GL_PIXEL_MODE_BIT)) {
        uint32_t framebuffer = model_bound(model, OBJECT_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER);
        model_access(model, mode, OBJECT(model, framebuffer)->state);
    }
    if (!(mask & GL_TEXTURE_BIT))
        return;
    carry(model, level, part(model, PART_UNIT), is_push);
    FOR_EACH_SLOT (slot, model, part(model, PART_TEXTURES)) {
        carry(model, level, slot, is_push);
        model_access(model, mode, OBJECT(model, SLOT_AT(model, slot)->value)->state);
    }
}

static void carry_client_attributes(struct model *model, uint32_t level, GLbitfield mask,
                                    bool is_push) {
    enum access_mode mode = is_push ? ACCESS_READ : ACCESS_WRITE;
    uint32_t bindings = part(model, PART_BINDINGS);
    if (mask & GL_CLIENT_PIXEL_STORE_BIT) {
        model_access(model, mode, part(model, PART_PIXEL_STORE));
        carry(model, level, SLOT(model, bindings, GL_PIXEL_PACK_BUFFER, 0), is_push);
        carry(model, level, SLOT(model, bindings, GL_PIXEL_UNPACK_BUFFER, 0), is_push);
    }
    if (!(mask & GL_CLIENT_VERTEX_ARRAY_BIT))
        return;
    carry(model, level, SLOT(model, bindings, GL_ARRAY_BUFFER, 0), is_push);
    carry(model, level, SLOT(model, bindings, GL_VERTEX_ARRAY, 0), is_push);
    carry(model, level, state_slot(model, CALL_glClientActiveTexture), is_push);
    uint32_t array = model_bound(model, OBJECT_VERTEX_ARRAY, GL_VERTEX_ARRAY);
    model_access(model, mode, OBJECT(model, array)->state);
    FOR_EACH_SLOT (slot, model, OBJECT(model, array)->contents)
        carry(model, level, slot, is_push);
}

/* A level's slot keeps its push's mask as its level, and the switches as its layer. */
static void note_attributes(struct model *model, const struct effect *effect) {
    bool is_push = effect->verb == VERB_BEGINS;
    uint32_t stack =
        SLOT(model, part(model, PART_STATE), PIECE_ATTRIBUTE_STACK, effect->value.name);
    uint32_t level = is_push ? push_level(model, stack) : pop_level(model, stack);
    if (is_push)
        SLOT_AT(model, level)->level = (int32_t)effect->key;
    if (level)
        (effect->value.name ? carry_client_attributes : carry_attributes)(
            model, level, (GLbitfield)SLOT_AT(model, level)->level, is_push);
}

/* A unit that has once been switched on counts as sampled from then on. */
static void note_unit_state(struct model *model, const struct effect *effect) {
    uint32_t unit = model_get(model, part(model, PART_UNIT));
    if (effect->setter == CALL_glEnable && effect->value.name)
        model->context->fixed_units |= (uint64_t)1 << unit % 64;
    model_access(model, ACCESS_REPLACE,
                 SLOT(model, part(model, PART_STATE), PIECE_STATE, effect->setter, effect->key,
                      unit, effect->index));
}

/* Under EXT_stencil_two_side, a setter may mean another face than the one before it did. */
static void follow_stencil_faces(struct model *model, enum call_id setter) {
    model->context->has_stencil_faces |= setter == CALL_glActiveStencilFaceEXT;
    if (model->context->has_stencil_faces &&
        (setter == CALL_glStencilFuncSeparate || setter == CALL_glStencilOpSeparate ||
         setter == CALL_glStencilMaskSeparate))
        model_access(model, ACCESS_READ, part(model, PART_STATE));
}

static bool note_state(struct model *model, const struct effect *effect) {
    uint32_t state = part(model, PART_STATE);
    follow_stencil_faces(model, effect->setter);
    if (effect->verb == VERB_READS) {
        model_access(model, ACCESS_READ, state);
    } else if (effect->verb == VERB_WRITES && effect->setter == CALL_glWindowPos3fv) {
        model_access(model, ACCESS_WRITE, state_slot(model, effect->setter));
    } else if (effect->setter == CALL_glMatrixMode) {
        model_set(model, state_slot(model, effect->setter), (uint32_t)effect->value.name);
    } else if (effect->key == GL_COLOR_MATERIAL || effect->setter == CALL_glColorMaterial) {
        /* The material keeps the colour that it was following. */
        model_access(model, ACCESS_READ, state_slot(model, CALL_glColor4fv));
        model_access(model, ACCESS_WRITE, state_slot(model, CALL_glColorMaterial));
    } else if (fixed_is_by_active_unit(effect->setter, effect->key)) {
        note_unit_state(model, effect);
    } else {
        if (effect->key == GL_FRAGMENT_PROGRAM_ARB)
            model->context->fixed_units = UINT64_MAX;
        return false;
    }
    return true;
}

bool model_note_fixed(struct model *model, const struct effect *effect) {
    if (effect->piece == PIECE_MATRIX)
        note_matrix(model, effect);
    else if (effect->piece == PIECE_ATTRIBUTE_STACK)
        note_attributes(model, effect);
    else if (effect->call->info->id == CALL_glClear && effect->key & GL_ACCUM_BUFFER_BIT)
        model_access(model, ACCESS_WRITE, SLOT(model, part(model, PART_STATE), PIECE_ACCUMULATION));
    return effect->piece == PIECE_MATRIX || effect->piece == PIECE_ATTRIBUTE_STACK ||
           (effect->piece == PIECE_STATE && note_state(model, effect));
}
