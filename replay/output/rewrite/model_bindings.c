/* Bindings, and the deletions that undo them. */
#include "core/api/texture_target.h"
#include "replay/output/rewrite/model.h"

static uint32_t binding_slot(struct model *model, GLenum target) {
    bool goes_back = model->block && target != GL_PROGRAM && target != GL_PROGRAM_PIPELINE &&
                     target != GL_UNIFORM_BUFFER && target != GL_ATOMIC_COUNTER_BUFFER;
    return SLOT(model, goes_back ? model->block : model->context->parts[PART_BINDINGS], target, 0);
}

uint32_t model_bound(struct model *model, enum object_kind kind, GLenum target) {
    uint32_t object = model_get(model, binding_slot(model, target));
    /* A block starts with the program's bindings, less the pixel buffers. */
    if (!object && model->block && target != GL_PIXEL_UNPACK_BUFFER)
        object = model_get(model, SLOT(model, model->context->parts[PART_BINDINGS], target, 0));
    return object ? object : model_object(model, kind, 0);
}

/* All unknown targets share one slot, which bounds what a draw has to look through. */
static GLenum known_target(GLenum face) {
    return texture_target_find(texture_target_of(face)) ? texture_target_of(face) : GL_NONE;
}

/* A block borrows a unit of its own. */
static uint32_t texture_slot(struct model *model, GLenum target) {
    if (model->block)
        return SLOT(model, model->block, target, GL_TEXTURE);
    uint32_t unit = model_get(model, model->context->parts[PART_UNIT]);
    return SLOT(model, model->context->parts[PART_TEXTURES], unit, target);
}

static uint32_t default_texture(struct model *model, GLenum target) {
    uint32_t slot = SLOT(model, model->context->parts[PART_DEFAULT_TEXTURES], known_target(target));
    uint32_t texture = SLOT_AT(model, slot)->value;
    if (!texture)
        texture = model_new_object(model, OBJECT_TEXTURE, 0);
    return SLOT_AT(model, slot)->value = texture;
}

/* The slot that holds an object in the bound container of this kind. */
static uint32_t held(struct model *model, enum object_kind kind, uint64_t key) {
    uint32_t container = model_bound(model, kind, object_identifier(kind));
    const struct object *object = OBJECT(model, container);
    return SLOT(model, kind == OBJECT_PIPELINE ? object->state : object->contents, key);
}

uint32_t model_meant(struct model *model, struct reference object) {
    uint32_t found = 0;
    if (object.target == GL_FRAMEBUFFER_DEFAULT && !object.is_bound)
        return model_surface(model, object.name);
    if (object.kind == OBJECT_TEXTURE && object.target && !object.name) {
        if (object.is_bound)
            found = model_get(model, texture_slot(model, known_target(object.target)));
        return found ? found : default_texture(model, object.target);
    }
    if (object.is_bound && object.target == GL_ELEMENT_ARRAY_BUFFER)
        found = model_get(model, held(model, OBJECT_VERTEX_ARRAY, GL_ELEMENT_ARRAY_BUFFER));
    else if (object.is_bound)
        found = model_bound(model, object.kind, object.target);
    if (object.is_bound && object.kind == OBJECT_PROGRAM && !OBJECT(model, found)->name)
        found = model_get(model, held(model, OBJECT_PIPELINE, 0));
    return found ? found : model_object(model, object.kind, object.name);
}

uint32_t model_pixel_store(struct model *model) {
    return model->block ? SLOT(model, model->block, CALL_glPixelStorei)
                        : model->context->parts[PART_PIXEL_STORE];
}

uint32_t model_first_bound(struct model *model, struct reference object) {
    uint32_t number = model_meant(model, object);
    struct object *found = OBJECT(model, number);
    if (!found->was_bound && found->name)
        model_access(model, ACCESS_WRITE, found->existence);
    found->was_bound = true;
    return number;
}

static void set_unit(struct model *model, const struct effect *effect, uint32_t owner) {
    (void)owner;
    model_set(model, model->context->parts[PART_UNIT],
              (uint32_t)effect->value.name % MODEL_MAX_INDEX);
}

static void bind_texture(struct model *model, const struct effect *effect, uint32_t owner) {
    GLenum target = known_target(effect->key);
    uint32_t texture = effect->value.name ? model_first_bound(model, effect->value)
                                          : default_texture(model, target);
    (void)owner;
    OBJECT(model, texture)->is_outside |= target == GL_TEXTURE_EXTERNAL_OES;
    model_set(model, texture_slot(model, target), texture);
}

static void bind(struct model *model, const struct effect *effect, uint32_t owner) {
    uint32_t object = model_first_bound(model, effect->value);
    (void)owner;
    OBJECT(model, object)->is_pixel_buffer |=
        effect->key == GL_PIXEL_UNPACK_BUFFER || effect->key == GL_PIXEL_PACK_BUFFER;
    if (effect->value.kind == OBJECT_PROGRAM)
        model_access(model, ACCESS_READ, OBJECT(model, object)->state);
    model_set(model, binding_slot(model, effect->key), object);
}

/* The slot's level tells a buffer's target, or an image's access. */
static void bind_at_index(struct model *model, const struct effect *effect, uint32_t owner) {
    GLenum target = effect->key;
    enum context_part part = effect->piece == PIECE_IMAGE_BINDING     ? PART_IMAGES
                             : effect->piece == PIECE_SAMPLER_BINDING ? PART_SAMPLERS
                                                                      : PART_BLOCKS;
    if (target && !owner && target != GL_UNIFORM_BUFFER && target != GL_SHADER_STORAGE_BUFFER)
        target = GL_ATOMIC_COUNTER_BUFFER;
    uint32_t object = model_meant(model, effect->value);
    uint32_t slot = SLOT(model, owner ? OBJECT(model, owner)->state : model->context->parts[part],
                         effect->index % MODEL_MAX_INDEX, target);
    SLOT_AT(model, slot)->level = (int32_t)call_named_integer(effect->call, "access", target);
    model_set(model, slot, object);
    if (part != PART_SAMPLERS)
        model_access(model, ACCESS_READ, OBJECT(model, object)->state);
}

static void unbind_from(struct model *model, uint32_t parent, uint32_t object) {
    FOR_EACH_SLOT (slot, model, parent) {
        if (SLOT_AT(model, slot)->value != object)
            continue;
        SLOT_AT(model, slot)->value = 0;
        model_access(model, ACCESS_WRITE, slot);
    }
}

/* An object leaves only the containers that are bound at the time. */
static void unbind(struct model *model, uint32_t object) {
    static const GLenum containers[] = {GL_DRAW_FRAMEBUFFER, GL_READ_FRAMEBUFFER, GL_VERTEX_ARRAY,
                                        GL_TRANSFORM_FEEDBACK};
    for (int part = PART_BINDINGS; part <= PART_BLOCKS; part++)
        unbind_from(model, model->context->parts[part], object);
    if (model->block)
        unbind_from(model, model->block, object);
    for (size_t i = 0; i < COUNT_OF(containers); i++) {
        uint32_t binding = binding_slot(model, containers[i]);
        uint32_t container = SLOT_AT(model, binding)->value;
        if (!container && containers[i] == GL_VERTEX_ARRAY)
            container = model_object(model, OBJECT_VERTEX_ARRAY, 0);
        model_access(model, ACCESS_READ, binding);
        if (container) {
            unbind_from(model, OBJECT(model, container)->state, object);
            unbind_from(model, OBJECT(model, container)->contents, object);
        }
    }
}

void model_delete(struct model *model, struct reference named) {
    enum object_kind kind = named.kind;
    uint32_t slot = model_name_slot(model, kind, named.name), object = SLOT_AT(model, slot)->value;
    if (!named.name || !object)
        return;
    model_access(model, ACCESS_FOLLOW, OBJECT(model, object)->existence);
    /* These live on, under their names, while they are attached or in use. */
    if (kind == OBJECT_PROGRAM || kind == OBJECT_SHADER)
        return;
    SLOT_AT(model, slot)->value = 0;
    if (kind != OBJECT_SYNC && kind != OBJECT_QUERY)
        unbind(model, object);
}

const model_note binding_notes[PIECE_COUNT] = {
    [PIECE_ACTIVE_UNIT] = set_unit,         [PIECE_BINDING] = bind,
    [PIECE_TEXTURE_BINDING] = bind_texture, [PIECE_SAMPLER_BINDING] = bind_at_index,
    [PIECE_IMAGE_BINDING] = bind_at_index,  [PIECE_INDEXED_BINDING] = bind_at_index,
};
