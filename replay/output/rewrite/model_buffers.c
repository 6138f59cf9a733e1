/* The contents of buffers, their maps, and transform feedback. */
#include "replay/output/rewrite/model.h"

static void write_range(struct model *model, uint32_t buffer, uint64_t offset, uint64_t size,
                        enum use_role role) {
    uint32_t contents = OBJECT(model, buffer)->contents;
    bool is_all = !offset && size == OBJECT(model, buffer)->size;
    model_effect(model, EFFECT_READ, OBJECT(model, buffer)->state);
    model_effect(model, EFFECT_REPLACE, is_all ? contents : SLOT(model, contents, offset, size));
    model_touch(model, buffer, role);
}

static void end_scope(struct model *model, uint32_t object) {
    model_effect(model, EFFECT_FOLLOW, OBJECT(model, object)->scope);
    OBJECT(model, object)->scope = 0;
}

static void begin_scope(struct model *model, uint32_t object) {
    uint32_t scope = model_new_slot(model, 0);
    model_effect(model, EFFECT_WRITE, scope);
    OBJECT(model, object)->scope = scope;
}

static void note_storage(struct model *model, const struct call *call) {
    uint32_t buffer = model_bound_buffer(model, (GLenum)call->args[0].u);
    OBJECT(model, buffer)->size = call->args[1].u;
    end_scope(model, buffer);
    model_effect(model, EFFECT_REPLACE, OBJECT(model, buffer)->state);
    model_effect(model, EFFECT_REPLACE, OBJECT(model, buffer)->contents);
    model_touch(model, buffer, USE_UPLOADED);
}

static void note_upload(struct model *model, const struct call *call) {
    uint32_t buffer = call_object_kind(call, 0)
                          ? model_named(model, call, 0)
                          : model_bound_buffer(model, (GLenum)call->args[0].u);
    if (call->info->id == CALL_jgfxMappedWrite)
        model_effect(model, EFFECT_READ, OBJECT(model, buffer)->scope);
    write_range(model, buffer, call->args[1].u, call->args[2].u, USE_UPLOADED);
}

static void note_copy(struct model *model, const struct call *call) {
    model_use(model, model_bound_buffer(model, (GLenum)call->args[0].u), USE_COPY_SOURCE);
    write_range(model, model_bound_buffer(model, (GLenum)call->args[1].u), call->args[3].u,
                call->args[4].u, USE_COPY_TARGET);
}

static void note_map(struct model *model, const struct call *call) {
    uint32_t buffer = model_bound_buffer(model, (GLenum)call->args[0].u);
    uint64_t access = call->info->canonical == CALL_glMapBufferRange ? call->args[3].u : 0;
    begin_scope(model, buffer);
    model_effect(model, EFFECT_READ, OBJECT(model, buffer)->state);
    if (access & GL_MAP_READ_BIT)
        model_effect(model, EFFECT_READ, OBJECT(model, buffer)->contents);
    if (access & GL_MAP_INVALIDATE_BUFFER_BIT)
        model_effect(model, EFFECT_REPLACE, OBJECT(model, buffer)->contents);
}

static void note_map_step(struct model *model, const struct call *call) {
    uint32_t buffer = model_bound_buffer(model, (GLenum)call->args[0].u);
    model_effect(model, EFFECT_FOLLOW, OBJECT(model, buffer)->scope);
    if (call->info->canonical == CALL_glUnmapBuffer)
        OBJECT(model, buffer)->scope = 0;
}

static void note_feedback(struct model *model, const struct call *call) {
    enum call_id id = call->info->canonical;
    uint32_t feedback = model_bound(model, OBJECT_FEEDBACK, GL_TRANSFORM_FEEDBACK);
    uint32_t program = model_bound(model, OBJECT_PROGRAM, GL_PROGRAM);
    uint32_t pipeline = model_bound(model, OBJECT_PIPELINE, GL_PROGRAM_PIPELINE);
    model_effect(model, EFFECT_READ, OBJECT(model, program)->state);
    model_effect(model, EFFECT_READ, OBJECT(model, pipeline)->state);
    model_effect(model, EFFECT_READ, OBJECT(model, feedback)->state);
    OBJECT(model, feedback)->is_paused = id == CALL_glPauseTransformFeedback;
    if (id == CALL_glBeginTransformFeedback)
        begin_scope(model, feedback);
    else if (id == CALL_glEndTransformFeedback)
        end_scope(model, feedback);
    else
        model_effect(model, EFFECT_FOLLOW, OBJECT(model, feedback)->scope);
}

const struct model_rule buffer_rules[] = {
    {"glBufferData|glBufferStorageEXT", note_storage},
    {"glBufferSubData|jgfxRestoreBuffer|jgfxMappedWrite", note_upload},
    {"glCopyBufferSubData", note_copy},
    {"glMapBufferRange|glMapBufferOES", note_map},
    {"glUnmapBuffer|glFlushMappedBufferRange", note_map_step},
    {"gl@(Begin|End|Pause|Resume)TransformFeedback", note_feedback},
    {0},
};
