/* The walk over the calls and their effects. */
#include "replay/output/rewrite/model.h"
#include "replay/player/activity.h"
#include <stdlib.h>

/* Reads one slot of each object that the call names. */
static void read_named(struct model *model, const struct call *call) {
    for (int i = 0; !(call->info->flags & CALL_DELETES) && i < call->info->arg_count; i++) {
        enum object_kind kind = call_object_kind(call, i);
        if (kind && call->info->args[i].shape == SHAPE_SCALAR && call->args[i].u) {
            uint32_t number = model_object(model, kind, call->args[i].u);
            const struct object *object = OBJECT(model, number);
            model_access(model, ACCESS_READ, model->has_failed ? object->whole : object->existence);
        }
    }
}

/* Whatever could decide that it fails again. */
static void note_failure(struct model *model, const struct call *call) {
    GLenum target = (GLenum)call_named_integer(call, "target", 0);
    uint32_t objects[] = {model_meant(model, (struct reference){OBJECT_TEXTURE, true, target, 0}),
                          model_meant(model, (struct reference){OBJECT_BUFFER, true, target, 0}),
                          model_bound(model, OBJECT_PROGRAM, GL_PROGRAM),
                          model_bound(model, OBJECT_RENDERBUFFER, GL_RENDERBUFFER),
                          model_bound(model, OBJECT_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER),
                          model_bound(model, OBJECT_FRAMEBUFFER, GL_READ_FRAMEBUFFER)};
    model_access(model, ACCESS_READ, model->context->parts[PART_STATE]);
    model_access(model, ACCESS_READ, model->context->parts[PART_BINDINGS]);
    model_access(model, ACCESS_READ, model->context->parts[PART_PIXEL_STORE]);
    for (size_t i = 0; i < COUNT_OF(objects); i++) {
        model_access(model, ACCESS_READ, OBJECT(model, objects[i])->state);
        model_access(model, ACCESS_READ, OBJECT(model, objects[i])->scope);
    }
}

static void create(struct model *model, struct reference named) {
    uint32_t slot = model_name_slot(model, named.kind, named.name);
    uint32_t object = model_new_object(model, named.kind, (GLuint)named.name);
    SLOT_AT(model, slot)->value = object;
    model_access(model, ACCESS_WRITE, OBJECT(model, object)->existence);
}

/* The most that an effect could do, for a piece that no table has. */
static void note_unknown(struct model *model, const struct effect *effect, uint32_t owner) {
    uint32_t slot = owner ? OBJECT(model, owner)->whole : model->context->parts[PART_STATE];
    model_access(model, ACCESS_READ, slot);
    if (effect->verb != VERB_READS)
        model_access(model, ACCESS_WRITE, slot);
}

static void note_effect(struct model *model, const struct effect *effect) {
    static const model_note *const tables[] = {binding_notes, state_notes, program_notes,
                                               image_notes,   draw_notes,  session_notes,
                                               buffer_notes};
    if (model_note_fixed(model, effect))
        return;
    model_note note = effect->owner.kind == OBJECT_BUFFER ? buffer_notes[effect->piece] : NULL;
    for (size_t i = 0; !note && i < COUNT_OF(tables); i++)
        note = tables[i][effect->piece];
    bool has_owner = effect->owner.kind || effect->owner.target;
    (note ? note : note_unknown)(model, effect, has_owner ? model_meant(model, effect->owner) : 0);
}

static void note_in_context(struct model *model, const struct call *call) {
    uint32_t flags = call->info->flags;
    struct reference named;
    if (model->block)
        model_access(model, ACCESS_READ, SLOT(model, model->block, CALL_jgfxObject));
    else if (!capture_call(model->graph->capture, model->index)->is_own)
        model_access(model, ACCESS_READ, model->context->debug_group);
    read_named(model, call);
    if (flags & CALL_ACTION) {
        model_access(model, ACCESS_READ, model->context->parts[PART_STATE]);
        model->context->latest_action = model_new_slot(model, 0);
        model_access(model, ACCESS_WRITE, model->context->latest_action);
    } else if (model->has_failed) {
        note_failure(model, call);
        return;
    }
    for (size_t i = 0; flags & (CALL_CREATES | CALL_DELETES) && call_life_name(call, i, &named);
         i++)
        (flags & CALL_CREATES ? create : model_delete)(model, named);
    if (flags & CALL_PSEUDO)
        model_note_pseudo_call(model, call);
    model->has_source = false;
    /* Other calls stand in for those that are not replayed, but markers still come in pairs. */
    EACH_EFFECT (effect, call) {
        if (!(flags & CALL_NOT_REPLAYED) || effect.piece == PIECE_DEBUG_GROUP)
            note_effect(model, &effect);
    }
}

static void note_call(struct model *model, const struct call *call) {
    if (model_note_setting(model, call))
        return;
    model_access(model, ACCESS_READ, model->current);
    if (model->context && !(call->info->flags & CALL_WINDOW_SYSTEM))
        note_in_context(model, call);
}

/* Of bulk data, only names and shaders are looked at. */
static size_t data_limit(const struct call_info *info) {
    return info->flags & CALL_DELETES || call_changes(info, PIECE_BIT(SOURCE)) ? SIZE_MAX : 0;
}

bool graph_build(struct graph *graph, struct capture *capture) {
    struct decoded_call decoded = {0};
    struct model model = {.graph = graph};
    *graph = (struct graph){capture, .call_count =
                                         (uint32_t)ARRAY_COUNT(struct stored_call, capture->calls)};
    graph->first_accesses = calloc((size_t)graph->call_count + 1, sizeof(uint32_t));
    bytes_append(&graph->slots, &(struct slot){0}, sizeof(struct slot));
    bytes_append(&graph->objects, &(struct object){0}, sizeof(struct object));
    if (!graph->first_accesses || graph->slots.failed || graph->objects.failed)
        return false;
    model_begin_range(&model);
    for (; model.index < graph->call_count && !model.is_out_of_memory; model.index++) {
        activity_note_done(model.index, graph->call_count);
        const struct call_info *info = capture_signature(capture, model.index)->info;
        model.has_failed = capture_call(capture, model.index)->error;
        if (info && capture_decode(capture, model.index, data_limit(info), &decoded))
            note_call(&model, &decoded.call);
        else
            model_access(&model, ACCESS_FOLLOW, model.range);
        graph->first_accesses[model.index + 1] =
            (uint32_t)ARRAY_COUNT(struct access, graph->accesses);
    }
    decoded_call_finish(&decoded);
    map_finish(&model.slots);
    bytes_finish(&model.contexts);
    return !model.is_out_of_memory;
}

void graph_finish(struct graph *graph) {
    bytes_finish(&graph->slots);
    bytes_finish(&graph->objects);
    bytes_finish(&graph->accesses);
    bytes_finish(&graph->touches);
    free(graph->first_accesses);
}
