/* Bindings, and the deletions that undo them. */
#include "core/api/texture_target.h"
#include "replay/output/rewrite/model.h"

uint32_t model_binding_slot(struct model *model, GLenum target) {
    bool goes_back = model->block && target != GL_PROGRAM && target != GL_PROGRAM_PIPELINE &&
                     target != GL_UNIFORM_BUFFER && target != GL_ATOMIC_COUNTER_BUFFER;
    return SLOT(model, goes_back ? model->block : model->context->parts[PART_BINDINGS], target, 0);
}

uint32_t model_bound(struct model *model, enum object_kind kind, GLenum target) {
    uint32_t object = model_get(model, model_binding_slot(model, target));
    /* A block starts with the program's bindings, less the pixel buffers. */
    if (!object && model->block && target != GL_PIXEL_UNPACK_BUFFER)
        object = model_get(model, SLOT(model, model->context->parts[PART_BINDINGS], target, 0));
    return object ? object : model_object(model, kind, 0);
}

static uint32_t element_slot(struct model *model) {
    uint32_t array = model_bound(model, OBJECT_VERTEX_ARRAY, GL_VERTEX_ARRAY);
    return SLOT(model, OBJECT(model, array)->contents, GL_ELEMENT_ARRAY_BUFFER);
}

uint32_t model_bound_buffer(struct model *model, GLenum target) {
    if (target != GL_ELEMENT_ARRAY_BUFFER)
        return model_bound(model, OBJECT_BUFFER, target);
    uint32_t buffer = model_get(model, element_slot(model));
    return buffer ? buffer : model_object(model, OBJECT_BUFFER, 0);
}

/* All unknown targets share one slot, which bounds what a draw has to look through. */
static GLenum known_target(GLenum face) {
    if (face >= GL_TEXTURE_CUBE_MAP_POSITIVE_X && face <= GL_TEXTURE_CUBE_MAP_NEGATIVE_Z)
        return GL_TEXTURE_CUBE_MAP;
    return texture_target_find(face) ? face : GL_NONE;
}

/* A block borrows a unit of its own. */
static uint32_t texture_slot(struct model *model, GLenum target) {
    if (model->block)
        return SLOT(model, model->block, target, GL_TEXTURE);
    uint32_t unit = model_get(model, model->context->parts[PART_UNIT]);
    return SLOT(model, model->context->parts[PART_TEXTURES], unit, target);
}

uint32_t model_default_texture(struct model *model, GLenum target) {
    uint32_t slot = SLOT(model, model->context->parts[PART_DEFAULT_TEXTURES], known_target(target));
    uint32_t texture = SLOT_AT(model, slot)->value;
    if (!texture)
        texture = model_new_object(model, OBJECT_TEXTURE, 0);
    return SLOT_AT(model, slot)->value = texture;
}

uint32_t model_bound_texture(struct model *model, GLenum face) {
    uint32_t texture = model_get(model, texture_slot(model, known_target(face)));
    return texture ? texture : model_default_texture(model, face);
}

uint32_t model_pixel_store(struct model *model) {
    return model->block ? SLOT(model, model->block, CALL_glPixelStorei)
                        : model->context->parts[PART_PIXEL_STORE];
}

/* A name becomes an object when it is first bound. */
static uint32_t first_bound(struct model *model, const struct call *call, int index) {
    uint32_t number = model_named(model, call, index);
    struct object *object = OBJECT(model, number);
    if (!object->was_bound && object->name)
        model_effect(model, EFFECT_WRITE, object->existence);
    object->was_bound = true;
    return number;
}

static void note_active_texture(struct model *model, const struct call *call) {
    model_set(model, model->context->parts[PART_UNIT],
              (uint32_t)(call->args[0].u - GL_TEXTURE0) % MODEL_MAX_INDEX);
}

static void bind_texture(struct model *model, const struct call *call) {
    GLenum target = known_target((GLenum)call->args[0].u);
    uint32_t texture =
        call->args[1].u ? first_bound(model, call, 1) : model_default_texture(model, target);
    OBJECT(model, texture)->is_outside |= target == GL_TEXTURE_EXTERNAL_OES;
    model_set(model, texture_slot(model, target), texture);
}

static void bind_buffer(struct model *model, const struct call *call) {
    GLenum target = (GLenum)call->args[0].u;
    uint32_t buffer = first_bound(model, call, 1);
    OBJECT(model, buffer)->is_pixel_buffer |=
        target == GL_PIXEL_UNPACK_BUFFER || target == GL_PIXEL_PACK_BUFFER;
    model_set(model,
              target == GL_ELEMENT_ARRAY_BUFFER ? element_slot(model)
                                                : model_binding_slot(model, target),
              buffer);
}

/* The slot's level tells the target. */
static void bind_indexed_buffer(struct model *model, const struct call *call) {
    GLenum target = (GLenum)call->args[0].u;
    uint32_t buffer = first_bound(model, call, 2), parent = model->context->parts[PART_BLOCKS];
    if (target == GL_TRANSFORM_FEEDBACK_BUFFER) {
        uint32_t feedback = model_bound(model, OBJECT_FEEDBACK, GL_TRANSFORM_FEEDBACK);
        parent = OBJECT(model, feedback)->state;
    } else if (target != GL_UNIFORM_BUFFER && target != GL_SHADER_STORAGE_BUFFER) {
        target = GL_ATOMIC_COUNTER_BUFFER;
    }
    uint32_t slot = SLOT(model, parent, call->args[1].u % MODEL_MAX_INDEX, target);
    SLOT_AT(model, slot)->level = (int32_t)target;
    model_set(model, slot, buffer);
    model_set(model, model_binding_slot(model, target), buffer);
    model_effect(model, EFFECT_READ, OBJECT(model, buffer)->state);
}

static void bind_framebuffer(struct model *model, const struct call *call) {
    uint32_t framebuffer = first_bound(model, call, 1);
    if (call->args[0].u != GL_READ_FRAMEBUFFER)
        model_set(model, model_binding_slot(model, GL_DRAW_FRAMEBUFFER), framebuffer);
    if (call->args[0].u != GL_DRAW_FRAMEBUFFER)
        model_set(model, model_binding_slot(model, GL_READ_FRAMEBUFFER), framebuffer);
}

static void bind_other(struct model *model, const struct call *call) {
    int last = call->info->arg_count - 1;
    enum object_kind kind = call_object_kind(call, last);
    uint32_t object = first_bound(model, call, last);
    if (kind == OBJECT_PROGRAM)
        model_effect(model, EFFECT_READ, OBJECT(model, object)->state);
    model_set(model, model_binding_slot(model, object_identifier(kind)), object);
}

/* An image unit's level tells its access. */
static void bind_to_unit(struct model *model, const struct call *call) {
    bool is_image = call->info->canonical == CALL_glBindImageTexture;
    uint32_t object = model_named(model, call, 1);
    uint32_t slot = SLOT(model, model->context->parts[is_image ? PART_IMAGES : PART_SAMPLERS],
                         call->args[0].u % MODEL_MAX_INDEX);
    SLOT_AT(model, slot)->level = (int32_t)call_named_integer(call, "access", 0);
    model_set(model, slot, object);
    if (is_image)
        model_effect(model, EFFECT_READ, OBJECT(model, object)->state);
}

static void unbind_from(struct model *model, uint32_t parent, uint32_t object) {
    FOR_EACH_SLOT (slot, model, parent) {
        if (SLOT_AT(model, slot)->value != object)
            continue;
        SLOT_AT(model, slot)->value = 0;
        model_effect(model, EFFECT_WRITE, slot);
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
        uint32_t binding = model_binding_slot(model, containers[i]);
        uint32_t container = SLOT_AT(model, binding)->value;
        if (!container && containers[i] == GL_VERTEX_ARRAY)
            container = model_object(model, OBJECT_VERTEX_ARRAY, 0);
        model_effect(model, EFFECT_READ, binding);
        if (container) {
            unbind_from(model, OBJECT(model, container)->state, object);
            unbind_from(model, OBJECT(model, container)->contents, object);
        }
    }
}

static void delete_named(struct model *model, enum object_kind kind, uint64_t name) {
    uint32_t slot = model_name_slot(model, kind, name), object = SLOT_AT(model, slot)->value;
    if (!name || !object)
        return;
    model_effect(model, EFFECT_FOLLOW, OBJECT(model, object)->existence);
    /* These live on, under their names, while they are attached or in use. */
    if (kind == OBJECT_PROGRAM || kind == OBJECT_SHADER)
        return;
    SLOT_AT(model, slot)->value = 0;
    if (kind != OBJECT_SYNC && kind != OBJECT_QUERY)
        unbind(model, object);
}

static void note_deletion(struct model *model, const struct call *call) {
    if (call->info->arg_count == 1) {
        delete_named(model, call_object_kind(call, 0), call->args[0].u);
        return;
    }
    const GLuint *names = call->args[1].p;
    for (size_t i = 0; call->sizes[1] != NO_DATA && names && i < call->sizes[1] / sizeof *names;
         i++)
        delete_named(model, call_object_kind(call, 1), names[i]);
}

const struct model_rule binding_rules[] = {
    {"glActiveTexture", note_active_texture},
    {"glBindTexture", bind_texture},
    {"glBindBuffer", bind_buffer},
    {"glBindBuffer@(Base|Range)", bind_indexed_buffer},
    {"glBindFramebuffer", bind_framebuffer},
    {"glBind@(Renderbuffer|VertexArray|TransformFeedback|ProgramPipeline)|glUseProgram",
     bind_other},
    {"glBind@(Sampler|ImageTexture)", bind_to_unit},
    {"glDelete!(Memory*|Semaphore*)", note_deletion},
    {0},
};
