/* Contexts, surfaces, labels, and what begins and ends. */
#include "replay/output/rewrite/model.h"

void model_begin_range(struct model *model) {
    model->range = model_new_slot(model, 0);
    model->current = model_new_slot(model, 0);
    model->context = NULL;
    model->contexts.size = model->block = 0;
}

static void add_context(struct model *model, const struct call *call) {
    struct model_context context = {.group = (uint32_t)call->args[1].u,
                                    .shared_names =
                                        SLOT(model, model->range, CALL_jgfxRange, call->args[1].u),
                                    .had_surface = call->args[2].u};
    size_t current =
        model->context ? (size_t)(model->context - ARRAY_OF(struct model_context, model->contexts))
                       : 0;
    for (int part = 0; part < PART_COUNT; part++)
        context.parts[part] = model_new_slot(model, 0);
    bytes_append(&model->contexts, &context, sizeof context);
    model->is_out_of_memory |= model->contexts.failed;
    if (model->context)
        model->context = &ARRAY_OF(struct model_context, model->contexts)[current];
    uint32_t slot = SLOT(model, model->range, CALL_jgfxContext, call->args[0].u);
    SLOT_AT(model, slot)->value = (uint32_t)ARRAY_COUNT(struct model_context, model->contexts);
    model_access(model, ACCESS_WRITE, context.parts[PART_EXISTENCE]);
    model_access(model, ACCESS_WRITE, model->range);
}

uint32_t model_surface(struct model *model, uint64_t id) {
    uint32_t slot = SLOT(model, model->range, CALL_jgfxSurface, id);
    uint32_t surface = SLOT_AT(model, slot)->value;
    if (!surface)
        surface = model_new_object(model, OBJECT_NONE, (GLuint)id);
    return SLOT_AT(model, slot)->value = surface;
}

static void set_surface(struct model *model, const struct call *call) {
    uint32_t number = model_surface(model, call->args[0].u);
    struct object *surface = OBJECT(model, number);
    size_t contexts = ARRAY_COUNT(struct model_context, model->contexts);
    surface->width = (int)call->args[1].i;
    surface->height = (int)call->args[2].i;
    surface->is_multisample = call->args[9].i > 0;
    model_access(model, ACCESS_REPLACE, surface->whole);
    /* Replay clears a new surface, for which it needs a context. */
    if (contexts)
        model_access(
            model, ACCESS_READ,
            ARRAY_OF(struct model_context, model->contexts)[contexts - 1].parts[PART_EXISTENCE]);
}

static void make_current(struct model *model, const struct call *call) {
    uint32_t slot = SLOT(model, model->range, CALL_jgfxContext, call->args[1].u);
    uint32_t number = SLOT_AT(model, slot)->value;
    /* Replay holds on to a context while a thread without one makes its calls. */
    model_access(model, call->args[1].u ? ACCESS_REPLACE : ACCESS_WRITE, model->current);
    if (!call->args[1].u)
        return;
    model->block = 0;
    model->context = number ? &ARRAY_OF(struct model_context, model->contexts)[number - 1] : NULL;
    if (!model->context)
        return;
    model->draw_surface = model_surface(model, call->args[2].u);
    model->read_surface = model_surface(model, call->args[3].u);
    model_access(model, ACCESS_READ, model->context->parts[PART_EXISTENCE]);
    model_access(model, ACCESS_READ, OBJECT(model, model->draw_surface)->state);
    model_access(model, ACCESS_READ, OBJECT(model, model->read_surface)->state);
    /* The first surface sets the viewport and the scissor box. */
    if (call->args[2].u && !model->context->had_surface)
        model_access(model, ACCESS_WRITE, model->context->parts[PART_STATE]);
    model->context->had_surface |= call->args[2].u != 0;
}

static void note_label(struct model *model, const struct effect *effect, uint32_t owner) {
    OBJECT(model, owner)->is_outside |= effect->piece == PIECE_IMPORT;
    model_access(model, ACCESS_REPLACE,
                 SLOT(model, OBJECT(model, owner)->existence, effect->piece));
}

/* A slot's value is the group around it. */
static void note_debug_group(struct model *model, const struct effect *effect, uint32_t owner) {
    uint32_t open = model->context->debug_group;
    (void)owner;
    if (effect->verb == VERB_ENDS) {
        model_access(model, ACCESS_FOLLOW, open);
        model->context->debug_group = open ? SLOT_AT(model, open)->value : 0;
    } else {
        /* Replay goes by jgfx's own groups, which may lie around one another. */
        model_access(model, ACCESS_READ, open);
        model->context->debug_group = model_new_slot(model, 0);
        model_set(model, model->context->debug_group, open);
    }
}

static void note_query(struct model *model, const struct effect *effect, uint32_t owner) {
    uint32_t slot = SLOT(model, model->context->parts[PART_NAMES], CALL_glEndQuery, effect->key);
    (void)owner;
    if (effect->verb == VERB_BEGINS) {
        uint32_t scope = model_new_slot(model, 0);
        model_access(model, ACCESS_WRITE, SLOT_AT(model, slot)->value = scope);
    } else {
        model_access(model, ACCESS_FOLLOW, SLOT_AT(model, slot)->value);
    }
}

/* It goes with the writes that it orders. */
static void note_barrier(struct model *model, const struct effect *effect, uint32_t owner) {
    (void)effect, (void)owner;
    model_access(model, ACCESS_FOLLOW, model->context->latest_action);
}

const model_note session_notes[PIECE_COUNT] = {
    [PIECE_LABEL] = note_label,
    [PIECE_IMPORT] = note_label,
    [PIECE_DEBUG_GROUP] = note_debug_group,
    [PIECE_QUERY] = note_query,
    [PIECE_BARRIER] = note_barrier,
};

static void note_present(struct model *model, const struct call *call) {
    bool is_exact;
    if (!call->args[1].u) {
        model_read_framebuffer(model, model_bound(model, OBJECT_FRAMEBUFFER, GL_READ_FRAMEBUFFER),
                               GL_COLOR_BUFFER_BIT);
        return;
    }
    uint32_t surface = call->args[0].u ? model->draw_surface : model->read_surface;
    model_access(model, ACCESS_READ, OBJECT(model, surface)->state);
    model_access(model, ACCESS_READ,
                 model_image(model, (struct image_place){surface, .aspect = GL_COLOR}, &is_exact));
}

void model_note_pseudo_call(struct model *model, const struct call *call) {
    enum call_id id = call->info->id;
    if (id == CALL_jgfxObject) {
        model->block = model->block ? model->block : model_new_slot(model, 0);
        model_access(model, ACCESS_WRITE, SLOT(model, model->block, CALL_jgfxObject));
    } else if (id == CALL_jgfxObjectEnd && model->block) {
        model_access(model, ACCESS_FOLLOW, SLOT(model, model->block, CALL_jgfxObject));
        model->block = 0;
    } else if (id == CALL_jgfxClientArray || id == CALL_jgfxDrawId) {
        model->client_arrays =
            model->client_arrays ? model->client_arrays : model_new_slot(model, 0);
        model_access(model, ACCESS_WRITE, model->client_arrays);
    } else if (id == CALL_jgfxPresent) {
        note_present(model, call);
    }
}

bool model_note_setting(struct model *model, const struct call *call) {
    enum call_id id = call->info->id;
    if (id == CALL_jgfxRange)
        model_begin_range(model);
    else if (id == CALL_jgfxFrame)
        model->frame++;
    else if (id == CALL_jgfxContext)
        add_context(model, call);
    else if (id == CALL_jgfxContextKind)
        model_access(model, ACCESS_FOLLOW, model->range);
    else if (id == CALL_jgfxSurface)
        set_surface(model, call);
    else if (id == CALL_jgfxCurrent)
        make_current(model, call);
    else if (id == CALL_jgfxNotice || id == CALL_jgfxUnsaved)
        model_access(model, ACCESS_FOLLOW,
                     model->block ? SLOT(model, model->block, CALL_jgfxObject) : model->range);
    else
        return false;
    return true;
}
