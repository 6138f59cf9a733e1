#include "replay/player/portable/portable.h"
#include "core/gl/program_interface.h"
#include "replay/player/portable/affected.h"
#include "replay/player/portable/clear_data.h"
#include "replay/player/portable/compressed.h"
#include "replay/player/portable/encoding.h"
#include "replay/player/portable/implicit_samples.h"
#include "replay/player/portable/lacking.h"
#include "replay/player/portable/layouts.h"
#include "replay/player/portable/offsets.h"
#include "replay/player/portable/samples.h"
#include "replay/player/portable/staging.h"
#include <stdlib.h>
#include <string.h>

void portable_forget(struct player *player, enum object_kind kind, GLuint name) {
    struct portable_group *group = &player->context->group->portable;
    map_put(&group->samples, object_key(kind, name), 0);
    map_put(&group->formats, object_key(kind, name), 0);
    offsets_forget(player, kind, name);
    implicit_forget(player, kind, name);
    if (kind == OBJECT_PROGRAM)
        layouts_forget(&group->layouts, name);
}

static void forget_deleted(struct player *player, const struct call *call) {
    const GLuint *names = call->info->arg_count == 2 ? call->args[1].p : NULL;
    for (int64_t i = 0; names && i < call->args[0].i; i++) {
        if (names[i])
            portable_forget(player, call_object_kind(call, 1), names[i]);
    }
}

bool portable_adapt(struct player *player, struct call *call) {
    implicit_adapt(player, call);
    if (call->info->flags & CALL_DELETES)
        forget_deleted(player, call);
    samples_adapt(player, call);
    offsets_adapt(player, call);
    return !lacking_stand_in_for(call) && !clear_data_make(call) && compressed_adapt(player, call);
}

bool portable_adapt_pseudo_call(struct player *player, const struct call *call) {
    affected_follow_pseudo_call(player, call);
    if (!player->context)
        return true;
    implicit_follow_pseudo_call(player, call);
    layouts_follow_pseudo_call(player, call);
    return compressed_adapt_pseudo_call(player, call);
}

void portable_begin_action(struct player *player, const struct call *call) {
    if (call->info->flags & (CALL_DRAW | CALL_DISPATCH))
        staging_begin(player, call);
    if (call->info->flags & (CALL_DRAW | CALL_CLEAR))
        implicit_begin_draw(player);
    encoding_begin_action(player, call);
}

void portable_end_action(struct player *player) {
    encoding_end_action();
    implicit_end_draw(player);
    staging_end(player);
}

void portable_settle(struct player *player) {
    if (player->context)
        implicit_resolve(player);
}

void portable_finish_group(struct portable_group *group) {
    for (struct map_entry *entry = NULL; (entry = map_next(&group->texture_buffers, entry));)
        free((void *)(uintptr_t)entry->value);
    layouts_finish(&group->layouts);
    map_finish(&group->texture_buffers);
    map_finish(&group->samples);
    map_finish(&group->formats);
    map_finish(&group->implicit_renderbuffers);
}

void portable_reset(struct player *player) {
    for (int i = 0; i < player->group_count; i++)
        portable_finish_group(&player->groups[i].portable);
    player->portable.followed_until = 0;
    map_finish(&player->portable.left_out);
    map_finish(&player->portable.failed_programs);
    map_finish(&player->portable.damage);
    bytes_finish(&player->portable.links);
    bytes_finish(&player->portable.uses);
    bytes_finish(&player->portable.staged);
}

struct image portable_program_image(const struct player *player, const struct image *image) {
    const struct portable_group *group = &player->context->group->portable;
    uint64_t key = object_key(object_kind_of(image->target), image->name);
    int samples = (int)map_get(&group->samples, key);
    GLenum format = (GLenum)map_get(&group->formats, key);
    struct image known = *image;
    if (samples > known.samples)
        known.samples = samples;
    if (format && image->internal_format == compressed_substitute(format))
        known.internal_format = format;
    return known;
}

struct indexed_buffer portable_program_binding(const struct player *player, GLenum target,
                                               GLuint index) {
    struct indexed_buffer binding = indexed_buffer_get(target, index);
    GLint64 remainder = binding.name ? offsets_remainder(player, target, index) : 0;
    return (struct indexed_buffer){binding.name, binding.start + remainder,
                                   binding.size - remainder};
}

int portable_programs(bool is_compute, GLuint programs[PORTABLE_MAX_PROGRAMS]) {
    static const GLenum stages[PORTABLE_MAX_PROGRAMS] = {
        GL_COMPUTE_SHADER,         GL_VERTEX_SHADER,   GL_TESS_CONTROL_SHADER,
        GL_TESS_EVALUATION_SHADER, GL_GEOMETRY_SHADER, GL_FRAGMENT_SHADER};
    int count = 0;
    for (size_t i = !is_compute; i < (is_compute ? 1 : COUNT_OF(stages)); i++) {
        /* A stage that the driver lacks leaves the answer at 0. */
        GLuint program = program_for_stage(stages[i]);
        if (program && (!count || programs[count - 1] != program))
            programs[count++] = program;
    }
    gl_take_error();
    return count;
}

struct use portable_bound_object(GLenum target) {
    bool is_texture = texture_target_find(texture_target_of(target));
    enum object_kind kind = is_texture                  ? OBJECT_TEXTURE
                            : target == GL_RENDERBUFFER ? OBJECT_RENDERBUFFER
                                                        : OBJECT_FRAMEBUFFER;
    GLuint name = uses_name((struct reference){kind, true, target, 0});
    gl_take_error();
    return (struct use){kind, name, .target = is_texture ? texture_target_of(target) : 0};
}

struct use portable_changed_object(const struct call *call) {
    /* These leave what a draw finds in their objects as it was. */
    const uint64_t passed = PIECE_BIT(LABEL) | PIECE_BIT(READ_BUFFER);
    EACH_EFFECT (effect, call) {
        if (effect.verb == VERB_READS || !effect.owner.kind ||
            effect.owner.kind == OBJECT_FEEDBACK || passed >> effect.piece & 1)
            continue;
        if (call->info->flags & CALL_ACTION &&
            gl.CheckFramebufferStatus(GL_DRAW_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE)
            break;
        GLuint name = uses_name(effect.owner);
        gl_take_error();
        return (struct use){effect.owner.kind, .name = name};
    }
    return (struct use){0};
}
