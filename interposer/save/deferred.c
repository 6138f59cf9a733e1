/* A program leaves bound whatever it loaded last. A large object that is only bound is saved, along
 * with its binding, when a call first reaches it through that binding. */
#include "core/gl/uses.h"
#include "interposer/save/objects.h"

#define LARGE_BYTES ((int64_t)256 << 10)

/* In any context: one may change the sampler uniforms of a program that another draws with. */
static uint32_t deferring_epoch;
static uint64_t sampler_changes;

static uint64_t binding_key(GLenum target, GLuint unit) {
    return (uint64_t)unit << 32 | target;
}

static bool defer(GLenum target, GLuint unit, int64_t bytes) {
    if (bytes < LARGE_BYTES || session.settings.all_resources)
        return false;
    tracker_put(&this_thread.context->deferred, binding_key(target, unit), true);
    deferring_epoch = session.epoch;
    sampler_changes++;
    return true;
}

/* True once for each binding that was deferred. */
static bool take_deferred(GLenum target, GLuint unit) {
    struct map *deferred = &this_thread.context->deferred;
    return map_get(deferred, binding_key(target, unit)) &&
           map_put(deferred, binding_key(target, unit), 0);
}

bool save_defer_texture(const struct texture_target *target, GLuint unit) {
    struct image image;
    return target->target != GL_TEXTURE_EXTERNAL_OES && target->target != GL_TEXTURE_BUFFER &&
           !save_has_met(OBJECT_TEXTURE, (GLuint)gl_integer(target->binding)) &&
           image_describe_texture(&image, target->target, IMAGE_BOUND_TEXTURE, 0, 0) &&
           defer(target->target, unit, (int64_t)4 * image.width * image.height * image.layers);
}

/* Draws and pixel transfers read through the other targets without naming them. */
bool save_defer_buffer(GLenum target) {
    return target != GL_PIXEL_PACK_BUFFER && target != GL_PIXEL_UNPACK_BUFFER &&
           target != GL_DRAW_INDIRECT_BUFFER && target != GL_DISPATCH_INDIRECT_BUFFER &&
           !save_has_met(OBJECT_BUFFER, (GLuint)gl_integer(gl_buffer_binding(target))) &&
           defer(target, 0, gl_buffer_parameter(target, GL_BUFFER_SIZE));
}

static void reach_texture(const struct texture_target *target, GLuint unit) {
    if (!target || !take_deferred(target->target, unit))
        return;
    quiet_begin();
    GLenum active = (GLenum)gl_integer(GL_ACTIVE_TEXTURE);
    gl.ActiveTexture(GL_TEXTURE0 + unit);
    save_texture_binding(target, unit);
    gl.ActiveTexture(active);
    emit_glActiveTexture(active);
    quiet_end();
}

static void reach_target(GLenum target) {
    if (gl_buffer_binding(target) && take_deferred(target, 0)) {
        quiet_begin();
        save_buffer_binding(target);
        quiet_end();
    } else if (target != GL_TEXTURE_BUFFER) {
        reach_texture(texture_target_find(texture_target_of(target)),
                      (GLuint)gl_integer(GL_ACTIVE_TEXTURE) - GL_TEXTURE0);
    }
}

static void reach_sampled(const struct call *call) {
    struct bytes uses = {0};
    this_thread.context->seen_sampler_changes = sampler_changes;
    quiet_begin();
    uses_collect(call, &uses);
    for (size_t i = 0; i < uses.size / sizeof(struct use); i++) {
        const struct use *use = (const struct use *)uses.data + i;
        if (use->role == USE_SAMPLED && use->kind == OBJECT_TEXTURE &&
            use->target != GL_TEXTURE_BUFFER)
            reach_texture(texture_target_find(use->target), use->unit);
    }
    quiet_end();
    bytes_finish(&uses);
}

static bool changes_samplers(enum call_id id) {
    return id == CALL_glUseProgram || id == CALL_glBindProgramPipeline ||
           id == CALL_glUseProgramStages || id == CALL_glLinkProgram ||
           id == CALL_glProgramBinary || id == CALL_glUniform1i || id == CALL_glUniform1iv ||
           id == CALL_glProgramUniform1i || id == CALL_glProgramUniform1iv;
}

static bool takes_array_buffer(enum call_id id) {
    return id == CALL_glVertexAttribPointer || id == CALL_glVertexAttribIPointer;
}

static bool acts_on_target(const struct call_info *info) {
    return info->arg_count && info->args[0].type == VALUE_ENUM &&
           info->canonical != CALL_glBindTexture && info->canonical != CALL_glBindBuffer;
}

bool save_may_need_deferred(const struct call *call) {
    enum call_id id = call->info->canonical;
    if (deferring_epoch != session.epoch)
        return false;
    GLenum first = acts_on_target(call->info) ? (GLenum)call->args[0].u : GL_NONE;
    return changes_samplers(id) || (this_thread.context->deferred.count &&
                                    (call->info->flags != CALL_PLAIN || takes_array_buffer(id) ||
                                     texture_target_find(first)));
}

void save_deferred_bindings(const struct call *call) {
    const struct context *context = this_thread.context;
    enum call_id id = call->info->canonical;
    sampler_changes += changes_samplers(id);
    if (!context->deferred.count)
        return;
    if (call->info->flags & (CALL_DRAW | CALL_MULTI_DRAW | CALL_DISPATCH)) {
        /* A dispatch and a draw may run different stages of one pipeline. */
        if (context->seen_sampler_changes != sampler_changes || call->info->flags & CALL_DISPATCH)
            reach_sampled(call);
        sampler_changes += (call->info->flags & CALL_DISPATCH) != 0;
    } else if (takes_array_buffer(id)) {
        reach_target(GL_ARRAY_BUFFER);
    } else if (acts_on_target(call->info)) {
        reach_target((GLenum)call->args[0].u);
        if (id == CALL_glCopyBufferSubData)
            reach_target((GLenum)call->args[1].u);
    }
}
