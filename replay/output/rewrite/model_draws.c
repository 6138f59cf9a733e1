/* What draws, clears, blits and dispatches read and write. */
#include "replay/output/rewrite/model.h"

struct reach {
    uint32_t traits;
    uint64_t units;
};

static void add_program(struct model *model, uint32_t number, struct reach *reach) {
    const struct object *program = OBJECT(model, number);
    model_access(model, ACCESS_READ, program->whole);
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
    model_access(model, ACCESS_READ, OBJECT(model, pipeline)->whole);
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
            model_access(model, ACCESS_READ, OBJECT(model, model_get(model, slot))->whole);
    }
    /* Any unit may hold a default texture, but few programs give those pixels. */
    FOR_EACH_SLOT (slot, model, parts[PART_DEFAULT_TEXTURES]) {
        uint32_t texture = SLOT_AT(model, slot)->value;
        if (OBJECT(model, texture)->width || OBJECT(model, texture)->storage)
            model_use(model, texture, USE_SAMPLED);
    }
}

static enum access_mode drawn_mode(struct model *model, uint32_t image) {
    bool is_first = SLOT_AT(model, image)->value != model->frame;
    SLOT_AT(model, image)->value = model->frame;
    return is_first ? ACCESS_COVER : ACCESS_WRITE;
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
    model_access(model, ACCESS_READ, texture->state);
    model_access(model, drawn_mode(model, texture->contents), texture->contents);
    model_touch(model, number, USE_IMAGE);
}

static void use_resources(struct model *model, const struct effect *effect, uint32_t owner) {
    struct reach reach = use_programs(model);
    (void)effect, (void)owner;
    reach.units |= model->context->fixed_units;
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

static void use_vertices(struct model *model, const struct effect *effect, uint32_t owner) {
    (void)effect;
    model_access(model, ACCESS_READ, OBJECT(model, owner)->whole);
    FOR_EACH_SLOT (slot, model, OBJECT(model, owner)->contents) {
        if (SLOT_AT(model, slot)->index != GL_ELEMENT_ARRAY_BUFFER)
            use_bound(model, slot, USE_VERTICES);
    }
    model_access(model, ACCESS_READ, model->client_arrays);
    model->client_arrays = 0;
}

static void use_outputs(struct model *model, const struct effect *effect, uint32_t owner) {
    uint32_t scope = OBJECT(model, owner)->scope;
    (void)effect;
    if (!scope || OBJECT(model, owner)->is_paused)
        return;
    /* Each draw writes where the one before it stopped. */
    model_access(model, ACCESS_READ, scope);
    model_access(model, ACCESS_WRITE, scope);
    FOR_EACH_SLOT (slot, model, OBJECT(model, owner)->state)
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
           !(model->context->switches & (SWITCH_DISCARD | SWITCH_RECTANGLES | SWITCH_SELECTION)) &&
           (!(model->context->switches & SWITCH_SCISSOR) ||
            (box[0] <= 0 && box[1] <= 0 && box[0] + box[2] >= width && box[1] + box[3] >= height));
}

static void draw_to(struct model *model, const struct call *call, uint32_t framebuffer,
                    GLenum point, uint32_t mask) {
    struct image_place place = model_attachment(model, framebuffer, point, false);
    bool is_exact, is_masked = model->context->switches & mask;
    if (!place.object)
        return;
    uint32_t image = model_image(model, place, &is_exact);
    bool may_fill = is_exact && !is_masked && reaches_all_of(model, framebuffer, place);
    enum access_mode mode = drawn_mode(model, image);
    if (call->info->flags & (CALL_DRAW | CALL_RASTER) && place.aspect != GL_COLOR) {
        model_access(model, ACCESS_READ, image);
        mode = is_masked && place.aspect == GL_DEPTH ? ACCESS_READ : ACCESS_WRITE;
    } else if (!may_fill) {
        mode = ACCESS_WRITE;
    } else if (call->info->flags & CALL_CLEAR) {
        mode = ACCESS_REPLACE;
    }
    model_access(model, mode, image);
    model_touch(model, place.object, USE_DRAWN);
}

/* The bits of the attachments that one draw buffer names, or all do. */
static uint32_t drawn_colors(const struct object *framebuffer, uint64_t index) {
    uint32_t colors = 0;
    for (size_t i = 0; i < COUNT_OF(framebuffer->draw_buffers); i++)
        colors |= index == EVERY_INDEX || index == i ? framebuffer->draw_buffers[i] : 0;
    return colors;
}

static void note_images(struct model *model, const struct effect *effect, uint32_t owner) {
    const struct call *call = effect->call;
    uint32_t switches = model->context->switches;
    GLbitfield buffers = effect->key;
    model->has_source = true;
    if (effect->verb == VERB_READS)
        model_read_framebuffer(model, owner, buffers);
    /* Contents that are kept are one of the things that discarded ones may be. */
    if (effect->verb != VERB_WRITES)
        return;
    if (call->info->flags & CALL_DRAW)
        buffers = GL_COLOR_BUFFER_BIT | (switches & SWITCH_DEPTH_TEST ? GL_DEPTH_BUFFER_BIT : 0) |
                  (switches & SWITCH_STENCIL_TEST ? GL_STENCIL_BUFFER_BIT : 0);
    uint32_t colors =
        buffers & GL_COLOR_BUFFER_BIT ? drawn_colors(OBJECT(model, owner), effect->index) : 0;
    model_attachment(model, owner, GL_NONE, false);
    for (; colors; colors &= colors - 1)
        draw_to(model, call, owner, GL_COLOR_ATTACHMENT0 + (GLenum)__builtin_ctz(colors),
                SWITCH_MASKS_COLOR);
    /* A blit ignores the masks. */
    uint32_t masks = call->info->flags & CALL_BLIT ? 0 : UINT32_MAX;
    if (buffers & GL_DEPTH_BUFFER_BIT)
        draw_to(model, call, owner, GL_DEPTH_ATTACHMENT, masks & SWITCH_MASKS_DEPTH);
    if (buffers & GL_STENCIL_BUFFER_BIT)
        draw_to(model, call, owner, GL_STENCIL_ATTACHMENT, masks & SWITCH_MASKS_STENCIL);
}

const model_note draw_notes[PIECE_COUNT] = {
    [PIECE_RESOURCES] = use_resources,
    [PIECE_VERTICES] = use_vertices,
    [PIECE_OUTPUTS] = use_outputs,
    [PIECE_IMAGES] = note_images,
};
