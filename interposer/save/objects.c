/* Decides which objects to save. */
#include "interposer/save/objects.h"
#include "core/api/call_size.h"
#include "interposer/save/fixed.h"
#include "interposer/save/unsaved.h"

#define MIN_FORGOTTEN 8000

static struct map *saved_map(enum object_kind kind) {
    return object_is_shared(kind) ? &this_thread.context->group->saved
                                  : &this_thread.context->saved;
}

/* Queries and syncs hold nothing that replay needs. */
static void (*const savers[OBJECT_KIND_COUNT])(GLuint name) = {
    [OBJECT_BUFFER] = save_buffer,
    [OBJECT_TEXTURE] = save_texture,
    [OBJECT_RENDERBUFFER] = save_renderbuffer,
    [OBJECT_SAMPLER] = save_sampler,
    [OBJECT_SHADER] = save_shader,
    [OBJECT_PROGRAM] = save_program,
    [OBJECT_FRAMEBUFFER] = save_framebuffer,
    [OBJECT_VERTEX_ARRAY] = save_vertex_array,
    [OBJECT_FEEDBACK] = save_feedback,
    [OBJECT_PIPELINE] = save_pipeline,
};

static bool exists(enum object_kind kind, GLuint name) {
    GLboolean (*const tests[OBJECT_KIND_COUNT])(GLuint) = {
        [OBJECT_BUFFER] = gl.IsBuffer,
        [OBJECT_TEXTURE] = gl.IsTexture,
        [OBJECT_RENDERBUFFER] = gl.IsRenderbuffer,
        [OBJECT_SAMPLER] = gl.IsSampler,
        [OBJECT_SHADER] = gl.IsShader,
        [OBJECT_PROGRAM] = gl.IsProgram,
        [OBJECT_FRAMEBUFFER] = gl.IsFramebuffer,
        [OBJECT_VERTEX_ARRAY] = gl.IsVertexArray,
        [OBJECT_FEEDBACK] = gl.IsTransformFeedback,
        [OBJECT_PIPELINE] = gl.IsProgramPipeline,
    };
    return tests[kind](name);
}

/* Stand-ins, whose values are their names, stay. */
static bool is_gone(const struct map_entry *entry) {
    for (enum object_kind kind = OBJECT_NONE + 1; entry->value == true && kind < OBJECT_KIND_COUNT;
         kind++) {
        if (entry->key == object_key(kind, (GLuint)entry->key))
            return !savers[kind] || !exists(kind, (GLuint)entry->key);
    }
    return false;
}

/* A name that has no object needs no saving, so in a long range it need not be remembered. */
static void forget_deleted(struct map *saved) {
    static size_t kept;
    if (saved->count < 2 * kept + MIN_FORGOTTEN)
        return;
    quiet_begin();
    for (size_t slot = 0; slot < saved->capacity; slot++) {
        while (is_gone(&saved->entries[slot]))
            map_put(saved, saved->entries[slot].key, 0);
    }
    quiet_end();
    kept = saved->count;
}

/* True the first time. */
static bool meet(enum object_kind kind, GLuint name) {
    if (save_has_met(kind, name))
        return false;
    forget_deleted(saved_map(kind));
    tracker_put(saved_map(kind), object_key(kind, name), true);
    return true;
}

void save_object(enum object_kind kind, GLuint name) {
    if (!savers[kind] || !meet(kind, name))
        return;
    quiet_begin();
    if (exists(kind, name) && !save_outside_es1(kind, name, savers[kind]))
        savers[kind](name);
    quiet_end();
}

void save_named_objects(const struct call *call) {
    if (call->info->canonical == CALL_glBindProgramARB)
        save_assembly((GLenum)call->args[0].u, (GLuint)call->args[1].u);
    unsaved_note_cause(call);
    for (int i = 0; i < call->info->arg_count; i++) {
        const struct arg_info *arg = &call->info->args[i];
        if (arg->object == OBJECT_NONE || arg->is_output)
            continue;
        enum object_kind kind = call_object_kind(call, i);
        if (arg->shape == SHAPE_SCALAR) {
            save_object(kind, (GLuint)call->args[i].u);
            continue;
        }
        /* What is deleted unused is not needed. A container that holds it saves a stand-in. */
        const GLuint *names = call->args[i].p;
        for (size_t n = 0; names && !(call->info->flags & CALL_DELETES) &&
                           n < call_arg_size(call, i) / sizeof *names;
             n++)
            save_object(kind, names[n]);
    }
    unsaved_note_cause(NULL);
}

bool save_has_met(enum object_kind kind, GLuint name) {
    return !name || map_get(saved_map(kind), object_key(kind, name));
}

bool save_has_met_named_objects(const struct call *call) {
    for (int i = 0; i < call->info->arg_count; i++) {
        const struct arg_info *arg = &call->info->args[i];
        if (arg->object != OBJECT_NONE &&
            (arg->shape != SHAPE_SCALAR ||
             !save_has_met(call_object_kind(call, i), (GLuint)call->args[i].u)))
            return false;
    }
    return true;
}

void save_mark_created(const struct call *call) {
    if (!(call->info->flags & CALL_CREATES) || call->info->result->object == OBJECT_SYNC)
        return;
    if (call->info->result->object != OBJECT_NONE) {
        meet(call->info->result->object, (GLuint)call->result.u);
        return;
    }
    const GLuint *names = call->args[1].p;
    for (int64_t i = 0; names && i < call->args[0].i; i++)
        meet(call_object_kind(call, 1), names[i]);
}

void save_begin(struct bindings *bindings, enum object_kind kind, GLuint name) {
    bindings_enter(bindings);
    emit_jgfxObject(object_identifier(kind), name);
}

void save_end(const struct bindings *bindings) {
    emit_jgfxObjectEnd();
    bindings_leave(bindings);
}

void save_label(enum object_kind kind, GLuint name) {
    char label[1024];
    GLsizei length = 0;
    if (name)
        gl.GetObjectLabel(object_identifier(kind), name, sizeof label, &length, label);
    if (length > 0)
        emit_glObjectLabel(object_identifier(kind), name,
                           length < (GLsizei)sizeof label ? length : -1, label);
}

GLuint save_spare_name(void) {
    static GLuint next = 4000000000u;
    return next++;
}
