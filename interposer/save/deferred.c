/* A program leaves bound whatever it loaded last. A large object that is only bound is saved, along
 * with its binding, when a call first reaches it through that binding. */
#include "core/gl/image_reach.h"
#include "core/gl/uses.h"
#include "interposer/save/objects.h"
#include "interposer/save/unsaved.h"

#define LARGE_BYTES ((int64_t)256 << 10)

/* In any context: one may change the sampler uniforms of a program that another draws with. */
static uint32_t deferring_epoch;
static uint64_t sampler_changes;

static uint64_t binding_key(GLenum target, GLuint unit) {
    return (uint64_t)unit << 32 | target;
}

static bool defer(GLenum target, GLuint unit, int64_t bytes) {
    /* An attribute stack can take a binding in, and bring it back at any time. */
    if (bytes < LARGE_BYTES || session.settings.all_resources ||
        profile_has_fixed_function(this_thread.context->kind.profile))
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

static void reach(struct reference object) {
    if (object.is_bound && object.kind == OBJECT_BUFFER && gl_buffer_binding(object.target) &&
        take_deferred(object.target, 0)) {
        quiet_begin();
        save_buffer_binding(object.target);
        quiet_end();
    } else if (object.is_bound && object.kind == OBJECT_TEXTURE &&
               object.target != GL_TEXTURE_BUFFER) {
        reach_texture(texture_target_find(texture_target_of(object.target)),
                      (GLuint)gl_integer(GL_ACTIVE_TEXTURE) - GL_TEXTURE0);
    }
}

void save_all_deferred_bindings(void) {
    struct map *deferred = &this_thread.context->deferred;
    for (const struct map_entry *entry; (entry = map_next(deferred, NULL));) {
        GLenum target = (GLenum)entry->key;
        GLuint unit = (GLuint)(entry->key >> 32);
        reach_texture(target == GL_TEXTURE_BUFFER ? NULL : texture_target_find(target), unit);
        reach((struct reference){OBJECT_BUFFER, true, target, 0});
        take_deferred(target, unit);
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

static bool changes_samplers(const struct call_info *info) {
    return call_changes(info,
                        PIECE_BIT(SAMPLER_UNITS) | PIECE_BIT(EXECUTABLE) | PIECE_BIT(STAGES)) ||
           (call_changes(info, PIECE_BIT(BINDING)) &&
            call_changes_kind(info, KIND_BIT(PROGRAM) | KIND_BIT(PIPELINE)));
}

static bool reaches_bindings(const struct call_info *info) {
    return this_thread.context->deferred.count &&
           call_reaches_bound(info, KIND_BIT(BUFFER) | KIND_BIT(TEXTURE));
}

bool save_may_need_deferred(const struct call *call) {
    if (this_thread.context->group->unsaved.count &&
        call_changes(call->info, PIECE_BIT(PARAMETER)) && image_reach_by_parameter(call->args[1].u))
        return true;
    return deferring_epoch == session.epoch &&
           (changes_samplers(call->info) || reaches_bindings(call->info));
}

void save_deferred_bindings(const struct call *call) {
    const struct context *context = this_thread.context;
    sampler_changes += changes_samplers(call->info);
    if (context->deferred.count && call_changes(call->info, PIECE_BIT(RESOURCES))) {
        /* A dispatch and a draw may run different stages of one pipeline. */
        if (context->seen_sampler_changes != sampler_changes || call->info->flags & CALL_DISPATCH)
            reach_sampled(call);
        sampler_changes += (call->info->flags & CALL_DISPATCH) != 0;
    } else if (reaches_bindings(call->info)) {
        unsaved_note_cause(call);
        EACH_EFFECT (effect, call) {
            reach(effect.owner);
            reach(effect.value);
        }
        unsaved_note_cause(NULL);
    }
}
