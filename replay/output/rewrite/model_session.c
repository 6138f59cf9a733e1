/* Contexts, surfaces, new objects, and what begins and ends. */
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
    model_effect(model, EFFECT_WRITE, context.parts[PART_EXISTENCE]);
    model_effect(model, EFFECT_WRITE, model->range);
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
    model_effect(model, EFFECT_REPLACE, surface->whole);
    /* Replay clears a new surface, for which it needs a context. */
    if (contexts)
        model_effect(
            model, EFFECT_READ,
            ARRAY_OF(struct model_context, model->contexts)[contexts - 1].parts[PART_EXISTENCE]);
}

static void make_current(struct model *model, const struct call *call) {
    uint32_t slot = SLOT(model, model->range, CALL_jgfxContext, call->args[1].u);
    uint32_t number = SLOT_AT(model, slot)->value;
    /* Replay holds on to a context while a thread without one makes its calls. */
    model_effect(model, call->args[1].u ? EFFECT_REPLACE : EFFECT_WRITE, model->current);
    if (!call->args[1].u)
        return;
    model->block = 0;
    model->context = number ? &ARRAY_OF(struct model_context, model->contexts)[number - 1] : NULL;
    if (!model->context)
        return;
    model->draw_surface = model_surface(model, call->args[2].u);
    model->read_surface = model_surface(model, call->args[3].u);
    model_effect(model, EFFECT_READ, model->context->parts[PART_EXISTENCE]);
    model_effect(model, EFFECT_READ, OBJECT(model, model->draw_surface)->state);
    model_effect(model, EFFECT_READ, OBJECT(model, model->read_surface)->state);
    /* The first surface sets the viewport and the scissor box. */
    if (call->args[2].u && !model->context->had_surface)
        model_effect(model, EFFECT_WRITE, model->context->parts[PART_STATE]);
    model->context->had_surface |= call->args[2].u != 0;
}

static void begin_block(struct model *model, const struct call *call) {
    (void)call;
    if (!model->block)
        model->block = model_new_slot(model, 0);
    model_effect(model, EFFECT_WRITE, SLOT(model, model->block, CALL_jgfxObject));
}

static void end_block(struct model *model, const struct call *call) {
    (void)call;
    if (model->block)
        model_effect(model, EFFECT_FOLLOW, SLOT(model, model->block, CALL_jgfxObject));
    model->block = 0;
}

static void create(struct model *model, enum object_kind kind, uint64_t name) {
    uint32_t slot = model_name_slot(model, kind, name);
    uint32_t object = model_new_object(model, kind, (GLuint)name);
    SLOT_AT(model, slot)->value = object;
    model_effect(model, EFFECT_WRITE, OBJECT(model, object)->existence);
}

static void note_creation(struct model *model, const struct call *call) {
    if (call->info->result->object != OBJECT_NONE) {
        create(model, call->info->result->object, call->result.u);
        return;
    }
    const GLuint *names = call->args[1].p;
    for (size_t i = 0; call->sizes[1] != NO_DATA && names && i < call->sizes[1] / sizeof *names;
         i++)
        create(model, call_object_kind(call, 1), names[i]);
}

static void note_label(struct model *model, const struct call *call) {
    uint32_t object = model_named(model, call, 1), existence = OBJECT(model, object)->existence;
    OBJECT(model, object)->is_outside |= call->info->id == CALL_jgfxOutside;
    model_effect(model, EFFECT_REPLACE, SLOT(model, existence, call->info->canonical));
}

/* A slot's value is the group around it. */
static void note_debug_group(struct model *model, const struct call *call) {
    uint32_t open = model->context->debug_group;
    if (call->info->canonical == CALL_glPopDebugGroup ||
        call->info->canonical == CALL_glPopGroupMarkerEXT) {
        model_effect(model, EFFECT_FOLLOW, open);
        model->context->debug_group = open ? SLOT_AT(model, open)->value : 0;
    } else {
        model->context->debug_group = model_new_slot(model, 0);
        model_set(model, model->context->debug_group, open);
    }
}

static void note_query(struct model *model, const struct call *call) {
    uint32_t slot =
        SLOT(model, model->context->parts[PART_NAMES], CALL_glEndQuery, call->args[0].u);
    if (call->info->canonical == CALL_glEndQuery) {
        model_effect(model, EFFECT_FOLLOW, SLOT_AT(model, slot)->value);
        return;
    }
    uint32_t scope = model_new_slot(model, 0);
    model_effect(model, EFFECT_WRITE, SLOT_AT(model, slot)->value = scope);
}

static void note_present(struct model *model, const struct call *call) {
    bool is_exact;
    if (!call->args[1].u) {
        model_read_framebuffer(model, GL_COLOR_BUFFER_BIT);
        return;
    }
    uint32_t surface = call->args[0].u ? model->draw_surface : model->read_surface;
    model_effect(model, EFFECT_READ, OBJECT(model, surface)->state);
    model_effect(model, EFFECT_READ,
                 model_image(model, (struct image_place){surface, .aspect = GL_COLOR}, &is_exact));
}

const struct model_rule session_rules[] = {
    {"jgfxObject", begin_block},
    {"jgfxObjectEnd", end_block},
    {"jgfxPresent", note_present},
    {"jgfxClientArray", model_note_client_array},
    {"gl@(Gen!(erateMipmap|Semaphore*)|Create@(Program|Shader)|FenceSync)", note_creation},
    {"glObjectLabel|glLabelObjectEXT|jgfxOutside", note_label},
    {"gl@(Push|Pop)@(DebugGroup|GroupMarkerEXT)", note_debug_group},
    {"gl@(Begin|End)Query", note_query},
    /* Replay waits for one context before it goes to another, so none of these is needed. */
    {"gl@(?(Client)WaitSync|Finish|Flush|QueryCounterEXT)|jgfx*", model_note_nothing},
    {0},
};

bool model_note_setting(struct model *model, const struct call *call) {
    enum call_id id = call->info->id;
    if (id == CALL_jgfxRange)
        model_begin_range(model);
    else if (id == CALL_jgfxFrame)
        model->frame++;
    else if (id == CALL_jgfxContext)
        add_context(model, call);
    else if (id == CALL_jgfxSurface)
        set_surface(model, call);
    else if (id == CALL_jgfxCurrent)
        make_current(model, call);
    else if (id == CALL_jgfxNotice)
        model_effect(model, EFFECT_FOLLOW,
                     model->block ? SLOT(model, model->block, CALL_jgfxObject) : model->range);
    else
        return false;
    return true;
}
