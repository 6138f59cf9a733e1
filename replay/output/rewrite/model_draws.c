/* What draws, clears, blits and dispatches read and write. */
#include "replay/output/rewrite/model.h"

struct reach {
    uint32_t traits;
    uint64_t units;
};

static void add_program(struct model *model, uint32_t number, struct reach *reach) {
    const struct object *program = OBJECT(model, number);
    model_effect(model, EFFECT_READ, program->whole);
    reach->traits |= program->traits;
    reach->units |= program->traits & TRAIT_SAMPLERS ? program->sampled_units : 0;
}

static struct reach use_programs(struct model *model) {
    struct reach reach = {0};
    uint32_t program = model_bound(model, OBJECT_PROGRAM, GL_PROGRAM);
    add_program(model, program, &reach);
    if (OBJECT(model, program)->name)
        return reach;
    uint32_t pipeline = model_bound(model, OBJECT_PIPELINE, GL_PROGRAM_PIPELINE);
    model_effect(model, EFFECT_READ, OBJECT(model, pipeline)->whole);
    FOR_EACH_SLOT (stage, model, OBJECT(model, pipeline)->state)
        add_program(model, SLOT_AT(model, stage)->value, &reach);
    return reach;
}

/* Reads a binding, and uses its object. */
static void use_bound(struct model *model, uint32_t slot, enum use_role role) {
    uint32_t object = model_get(model, slot);
    if (OBJECT(model, object)->name)
        model_use(model, object, role);
}

static void use_textures(struct model *model, uint64_t units) {
    const uint32_t *parts = model->context->parts;
    FOR_EACH_SLOT (slot, model, parts[PART_TEXTURES]) {
        if (units >> SLOT_AT(model, slot)->index % 64 & 1)
            use_bound(model, slot, USE_SAMPLED);
    }
    FOR_EACH_SLOT (slot, model, parts[PART_SAMPLERS]) {
        if (units >> SLOT_AT(model, slot)->index % 64 & 1)
            model_effect(model, EFFECT_READ, OBJECT(model, model_get(model, slot))->whole);
    }
    /* Any unit may hold a default texture, but few programs give those pixels. */
    FOR_EACH_SLOT (slot, model, parts[PART_DEFAULT_TEXTURES]) {
        uint32_t texture = SLOT_AT(model, slot)->value;
        if (OBJECT(model, texture)->width || OBJECT(model, texture)->storage)
            model_use(model, texture, USE_SAMPLED);
    }
}

static enum effect_mode drawn_mode(struct model *model, uint32_t image) {
    bool is_first = SLOT_AT(model, image)->value != model->frame;
    SLOT_AT(model, image)->value = model->frame;
    return is_first ? EFFECT_COVER : EFFECT_WRITE;
}

static void use_image_unit(struct model *model, uint32_t slot) {
    uint32_t number = model_get(model, slot);
    const struct object *texture = OBJECT(model, number);
    GLenum access = (GLenum)SLOT_AT(model, slot)->level;
    if (!texture->name)
        return;
    if (access != GL_WRITE_ONLY || texture->storage || texture->has_levels) {
        model_use(model, number, access == GL_READ_ONLY ? USE_SAMPLED : USE_IMAGE);
        return;
    }
    model_effect(model, EFFECT_READ, texture->state);
    model_effect(model, drawn_mode(model, texture->contents), texture->contents);
    model_touch(model, number, USE_IMAGE);
}

static void use_shader_inputs(struct model *model) {
    struct reach reach = use_programs(model);
    if (reach.units)
        use_textures(model, reach.units);
    FOR_EACH_SLOT (slot, model, model->context->parts[PART_IMAGES]) {
        if (reach.traits & TRAIT_IMAGES)
            use_image_unit(model, slot);
    }
    FOR_EACH_SLOT (slot, model, model->context->parts[PART_BLOCKS]) {
        GLenum target = (GLenum)SLOT_AT(model, slot)->level;
        if (target == GL_UNIFORM_BUFFER)
            use_bound(model, slot, USE_UNIFORM_BLOCK);
        else if (reach.traits & TRAIT_STORAGE)
            use_bound(model, slot, target == GL_SHADER_STORAGE_BUFFER ? USE_STORAGE : USE_COUNTERS);
    }
}

static void use_vertices(struct model *model, const struct call *call) {
    uint32_t array = model_bound(model, OBJECT_VERTEX_ARRAY, GL_VERTEX_ARRAY);
    uint32_t feedback = model_bound(model, OBJECT_FEEDBACK, GL_TRANSFORM_FEEDBACK);
    uint32_t scope = OBJECT(model, feedback)->scope;
    model_effect(model, EFFECT_READ, OBJECT(model, array)->whole);
    FOR_EACH_SLOT (slot, model, OBJECT(model, array)->contents) {
        if (SLOT_AT(model, slot)->index != GL_ELEMENT_ARRAY_BUFFER)
            use_bound(model, slot, USE_VERTICES);
        else if (call_arg_index(call->info, "type") >= 0)
            use_bound(model, slot, USE_INDICES);
    }
    model_effect(model, EFFECT_READ, model->client_arrays);
    model->client_arrays = 0;
    if (!scope || OBJECT(model, feedback)->is_paused)
        return;
    /* Each draw writes where the one before it stopped. */
    model_effect(model, EFFECT_READ, scope);
    model_effect(model, EFFECT_WRITE, scope);
    FOR_EACH_SLOT (slot, model, OBJECT(model, feedback)->state)
        use_bound(model, slot, USE_FEEDBACK);
}

static int level_side(int side, int level) {
    return level < 0 || level > 30 || !(side >> level) ? 1 : side >> level;
}

/* Only what all attachments have in common is drawn to. */
static bool reaches_all_of(struct model *model, uint32_t framebuffer, struct image_place place) {
    const struct object *object = OBJECT(model, place.object);
    const int64_t *box = model->context->scissor;
    int width = level_side(object->width, place.level),
        height = level_side(object->height, place.level);
    FOR_EACH_SLOT (child, model, OBJECT(model, framebuffer)->contents) {
        const struct slot *slot = SLOT_AT(model, child);
        const struct object *other = OBJECT(model, slot->value);
        if (slot->value && (level_side(other->width, slot->level) < width ||
                            level_side(other->height, slot->level) < height))
            return false;
    }
    return object->width &&
           !(model->context->switches & (SWITCH_DISCARD | SWITCH_RECTANGLES | SWITCH_VIEWS)) &&
           (!(model->context->switches & SWITCH_SCISSOR) ||
            (box[0] <= 0 && box[1] <= 0 && box[0] + box[2] >= width && box[1] + box[3] >= height));
}

static void draw_to(struct model *model, const struct call *call, GLenum point, uint32_t mask) {
    uint32_t framebuffer = model_bound(model, OBJECT_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER);
    struct image_place place = model_attachment(model, framebuffer, point, false);
    bool is_exact, is_masked = model->context->switches & mask;
    if (!place.object)
        return;
    uint32_t image = model_image(model, place, &is_exact);
    bool may_fill = is_exact && !is_masked && reaches_all_of(model, framebuffer, place);
    enum effect_mode mode = drawn_mode(model, image);
    if (call->info->flags & CALL_DRAW && place.aspect != GL_COLOR) {
        model_effect(model, EFFECT_READ, image);
        mode = is_masked && place.aspect == GL_DEPTH ? EFFECT_READ : EFFECT_WRITE;
    } else if (!may_fill) {
        mode = EFFECT_WRITE;
    } else if (call->info->flags & CALL_CLEAR) {
        mode = EFFECT_REPLACE;
    }
    model_effect(model, mode, image);
    model_touch(model, place.object, USE_DRAWN);
}

static void draw_to_buffers(struct model *model, const struct call *call, GLbitfield buffers,
                            uint32_t colors) {
    uint32_t framebuffer = model_bound(model, OBJECT_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER);
    colors &= buffers & GL_COLOR_BUFFER_BIT ? OBJECT(model, framebuffer)->draw_buffers : 0;
    model_attachment(model, framebuffer, GL_NONE, false);
    for (; colors; colors &= colors - 1)
        draw_to(model, call, GL_COLOR_ATTACHMENT0 + (GLenum)__builtin_ctz(colors),
                SWITCH_MASKS_COLOR);
    /* A blit ignores the masks. */
    uint32_t masks = call->info->flags & CALL_BLIT ? 0 : UINT32_MAX;
    if (buffers & GL_DEPTH_BUFFER_BIT)
        draw_to(model, call, GL_DEPTH_ATTACHMENT, masks & SWITCH_MASKS_DEPTH);
    if (buffers & GL_STENCIL_BUFFER_BIT)
        draw_to(model, call, GL_STENCIL_ATTACHMENT, masks & SWITCH_MASKS_STENCIL);
}

static void note_clear(struct model *model, const struct call *call) {
    uint64_t buffer = call->args[0].u;
    if (call->info->canonical == CALL_glClear)
        draw_to_buffers(model, call, (GLbitfield)buffer, UINT32_MAX);
    else
        draw_to_buffers(model, call,
                        buffer == GL_COLOR     ? GL_COLOR_BUFFER_BIT
                        : buffer == GL_DEPTH   ? GL_DEPTH_BUFFER_BIT
                        : buffer == GL_STENCIL ? GL_STENCIL_BUFFER_BIT
                                               : GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT,
                        1u << call->args[1].u % 32);
}

void model_note_client_array(struct model *model, const struct call *call) {
    (void)call;
    if (!model->client_arrays)
        model->client_arrays = model_new_slot(model, 0);
    model_effect(model, EFFECT_WRITE, model->client_arrays);
}

void model_note_action(struct model *model, const struct call *call) {
    uint32_t flags = call->info->flags, switches = model->context->switches;
    model_effect(model, EFFECT_READ, model->context->parts[PART_STATE]);
    model->context->latest_action = model_new_slot(model, 0);
    model_effect(model, EFFECT_WRITE, model->context->latest_action);
    if (flags & (CALL_DRAW | CALL_DISPATCH))
        use_shader_inputs(model);
    if (call_arg_index(call->info, "indirect") >= 0)
        use_bound(model,
                  model_binding_slot(model, flags & CALL_DRAW ? GL_DRAW_INDIRECT_BUFFER
                                                              : GL_DISPATCH_INDIRECT_BUFFER),
                  USE_INDIRECT);
    if (flags & CALL_DRAW) {
        use_vertices(model, call);
        draw_to_buffers(model, call,
                        GL_COLOR_BUFFER_BIT |
                            (switches & SWITCH_DEPTH_TEST ? GL_DEPTH_BUFFER_BIT : 0) |
                            (switches & SWITCH_STENCIL_TEST ? GL_STENCIL_BUFFER_BIT : 0),
                        UINT32_MAX);
    } else if (flags & CALL_CLEAR) {
        note_clear(model, call);
    } else if (flags & CALL_BLIT) {
        model_read_framebuffer(model, (GLbitfield)call->args[8].u);
        draw_to_buffers(model, call, (GLbitfield)call->args[8].u, UINT32_MAX);
    }
}
