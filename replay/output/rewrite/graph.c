/* The walk over the calls, which finds the rule for each. */
#include "replay/output/rewrite/model.h"
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>

void model_note_nothing(struct model *model, const struct call *call) {
    (void)model, (void)call;
}

/* The most that a call could do to the objects that it names and to its context. */
static void note_unknown(struct model *model, const struct call *call) {
    for (int i = 0; i < call->info->arg_count; i++) {
        if (call_object_kind(call, i) && call->info->args[i].shape == SHAPE_SCALAR) {
            uint32_t object = model_named(model, call, i);
            model_effect(model, EFFECT_READ, OBJECT(model, object)->whole);
            model_effect(model, EFFECT_WRITE, OBJECT(model, object)->whole);
        }
    }
    model_effect(model, EFFECT_WRITE, model->context->parts[PART_STATE]);
}

/* Whatever could decide that it fails again. What it uploads still counts as the object's. */
static void note_failure(struct model *model, const struct call *call) {
    GLenum target = (GLenum)call_named_integer(call, "target", 0);
    uint32_t objects[] = {model_bound_texture(model, target),
                          model_bound_buffer(model, target),
                          model_bound(model, OBJECT_PROGRAM, GL_PROGRAM),
                          model_bound(model, OBJECT_RENDERBUFFER, GL_RENDERBUFFER),
                          model_bound(model, OBJECT_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER),
                          model_bound(model, OBJECT_FRAMEBUFFER, GL_READ_FRAMEBUFFER)};
    note_unknown(model, call);
    model_effect(model, EFFECT_READ, model->context->parts[PART_BINDINGS]);
    model_effect(model, EFFECT_READ, model->context->parts[PART_PIXEL_STORE]);
    for (size_t i = 0; i < COUNT_OF(objects); i++) {
        model_effect(model, EFFECT_READ, OBJECT(model, objects[i])->state);
        model_effect(model, EFFECT_READ, OBJECT(model, objects[i])->scope);
    }
}

static const struct model_rule *rule_for(enum call_id id) {
    static const struct model_rule *const tables[] = {binding_rules, state_rules,  program_rules,
                                                      image_rules,   buffer_rules, session_rules};
    static const struct model_rule *known[CALL_COUNT];
    static const struct model_rule unknown = {"*", note_unknown},
                                   unreplayed = {"*", model_note_nothing};
    for (size_t i = 0; !known[id] && i < COUNT_OF(tables); i++) {
        for (const struct model_rule *rule = tables[i]; !known[id] && rule->pattern; rule++) {
            char pattern[512];
            snprintf(pattern, sizeof pattern, "@(%s)", rule->pattern);
            if (fnmatch(pattern, call_table[id].name, FNM_EXTMATCH) == 0)
                known[id] = rule;
        }
    }
    if (!known[id])
        known[id] = call_table[id].flags & CALL_NOT_REPLAYED ? &unreplayed : &unknown;
    return known[id];
}

static void note_in_context(struct model *model, const struct call *call) {
    const struct call_info *info = call->info;
    if (model->block)
        model_effect(model, EFFECT_READ, SLOT(model, model->block, CALL_jgfxObject));
    else if (!capture_call(model->graph->capture, model->index)->is_own)
        model_effect(model, EFFECT_READ, model->context->debug_group);
    for (int i = 0; !(info->flags & CALL_DELETES) && i < info->arg_count; i++) {
        if (call_object_kind(call, i) && info->args[i].shape == SHAPE_SCALAR && call->args[i].u) {
            uint32_t object = model_named(model, call, i);
            model_effect(model, EFFECT_READ, OBJECT(model, object)->existence);
        }
    }
    if (info->flags & CALL_ACTION)
        model_note_action(model, call);
    else if (model->has_failed)
        note_failure(model, call);
    else
        rule_for(info->canonical)->note(model, call);
}

static void note_call(struct model *model, const struct call *call) {
    if (model_note_setting(model, call))
        return;
    model_effect(model, EFFECT_READ, model->current);
    if (model->context && !(call->info->flags & CALL_EGL))
        note_in_context(model, call);
}

/* Of bulk data, only names and shaders are looked at. */
static size_t data_limit(const struct call_info *info) {
    return info->flags & CALL_DELETES || info->canonical == CALL_glShaderSource ||
                   info->canonical == CALL_glCreateShaderProgramv
               ? SIZE_MAX
               : 0;
}

bool graph_build(struct graph *graph, struct capture *capture) {
    struct decoded_call decoded = {0};
    struct model model = {.graph = graph};
    *graph = (struct graph){capture, .call_count =
                                         (uint32_t)ARRAY_COUNT(struct stored_call, capture->calls)};
    graph->first_effects = calloc((size_t)graph->call_count + 1, sizeof(uint32_t));
    bytes_append(&graph->slots, &(struct slot){0}, sizeof(struct slot));
    bytes_append(&graph->objects, &(struct object){0}, sizeof(struct object));
    if (!graph->first_effects || graph->slots.failed || graph->objects.failed)
        return false;
    model_begin_range(&model);
    for (; model.index < graph->call_count && !model.is_out_of_memory; model.index++) {
        const struct call_info *info = capture_signature(capture, model.index)->info;
        model.has_failed = capture_call(capture, model.index)->error;
        if (info && capture_decode(capture, model.index, data_limit(info), &decoded))
            note_call(&model, &decoded.call);
        else
            model_effect(&model, EFFECT_FOLLOW, model.range);
        graph->first_effects[model.index + 1] =
            (uint32_t)ARRAY_COUNT(struct effect, graph->effects);
    }
    decoded_call_finish(&decoded);
    map_finish(&model.slots);
    bytes_finish(&model.contexts);
    return !model.is_out_of_memory;
}

void graph_finish(struct graph *graph) {
    bytes_finish(&graph->slots);
    bytes_finish(&graph->objects);
    bytes_finish(&graph->effects);
    bytes_finish(&graph->touches);
    free(graph->first_effects);
}
