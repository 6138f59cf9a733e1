/* Slots, accesses and objects. */
#include "replay/output/rewrite/model.h"
#include "core/base/hash.h"

/* Ten times what the most calls that a capture may hold need in practice. */
#define MAX_ARRAY_BYTES ((size_t)2 << 30)

/* 0 without memory. What is then written to item 0 does no harm, since the walk is given up. */
static uint32_t add_item(struct model *model, struct bytes *array, const void *item, size_t size) {
    if (array->size < MAX_ARRAY_BYTES)
        bytes_append(array, item, size);
    model->is_out_of_memory |= array->failed || array->size >= MAX_ARRAY_BYTES;
    return model->is_out_of_memory ? 0 : (uint32_t)(array->size / size - 1);
}

uint32_t model_new_slot(struct model *model, uint32_t parent) {
    struct slot slot = {parent, .next_sibling = SLOT_AT(model, parent)->first_child};
    uint32_t number = add_item(model, &model->graph->slots, &slot, sizeof slot);
    if (parent && number)
        SLOT_AT(model, parent)->first_child = number;
    return number;
}

uint32_t model_slot(struct model *model, uint32_t parent, const uint64_t *key, size_t count) {
    uint64_t hash = hash_bytes(key, count * sizeof *key, parent);
    uint32_t slot = (uint32_t)map_get(&model->slots, hash);
    if (slot)
        return slot;
    slot = model_new_slot(model, parent);
    SLOT_AT(model, slot)->index = (uint32_t)key[0];
    model->is_out_of_memory |= !map_put(&model->slots, hash, slot);
    return slot;
}

void model_access(struct model *model, enum access_mode mode, uint32_t slot) {
    struct access access = {slot, model->has_failed ? ACCESS_READ : mode};
    if (slot)
        add_item(model, &model->graph->accesses, &access, sizeof access);
}

void model_touch(struct model *model, uint32_t object, enum use_role role) {
    OBJECT(model, object)->roles |= 1u << role;
    add_item(model, &model->graph->touches, &(struct touch){model->index, object, role},
             sizeof(struct touch));
}

void model_set(struct model *model, uint32_t slot, uint32_t value) {
    model_access(model, ACCESS_REPLACE, slot);
    SLOT_AT(model, slot)->value = value;
}

uint32_t model_get(struct model *model, uint32_t slot) {
    model_access(model, ACCESS_READ, slot);
    return SLOT_AT(model, slot)->value;
}

uint32_t model_new_object(struct model *model, enum object_kind kind, GLuint name) {
    struct object object = {kind,
                            name,
                            model->context ? model->context->group : 0,
                            .whole = model_new_slot(model, 0),
                            .draw_buffers = {1},
                            .read_buffer = GL_COLOR_ATTACHMENT0};
    object.existence = model_new_slot(model, object.whole);
    object.state = model_new_slot(model, object.whole);
    object.contents = model_new_slot(model, object.whole);
    return add_item(model, &model->graph->objects, &object, sizeof object);
}

uint32_t model_name_slot(struct model *model, enum object_kind kind, uint64_t name) {
    const struct model_context *context = model->context;
    return SLOT(model,
                name && object_is_shared(kind) ? context->shared_names : context->parts[PART_NAMES],
                kind, name);
}

uint32_t model_object(struct model *model, enum object_kind kind, uint64_t name) {
    uint32_t slot = model_name_slot(model, kind, name), object = SLOT_AT(model, slot)->value;
    if (!object)
        object = model_new_object(model, kind, (GLuint)name);
    return SLOT_AT(model, slot)->value = object;
}
