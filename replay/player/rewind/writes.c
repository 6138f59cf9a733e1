/* Tells which images and buffers a call may write to. */
#include "replay/player/state/state.h"
#include "replay/player/rewind/history.h"

/* Copying this much takes about as long as a modest draw, and as one vertex. */
#define BYTES_PER_DRAW ((size_t)512 << 10)
#define BYTES_PER_VERTEX 256

static void note_target(struct player *player, struct tracked *object, bool is_loan) {
    if (is_loan)
        contents_note_loan(player, object);
    else
        contents_note_write(player, object, true);
}

static void note_attachment(struct player *player, const struct tracked *framebuffer, GLenum target,
                            GLenum point, bool is_loan) {
    GLint type = gl_attachment_parameter(target, point, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE);
    GLint name =
        type ? gl_attachment_parameter(target, point, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME) : 0;
    note_target(player,
                objects_held(player, object_kind_of((GLenum)type), (GLuint)name, framebuffer),
                is_loan);
}

void writes_note_framebuffer(struct player *player, GLenum target, GLbitfield buffers,
                             bool is_loan) {
    const struct player_surface *surface =
        target == GL_READ_FRAMEBUFFER ? player->read : player->draw;
    const struct tracked *framebuffer =
        objects_meant(player, NULL, (struct reference){OBJECT_FRAMEBUFFER, true, target, 0});
    if (framebuffer && framebuffer->kind == OBJECT_FRAMEBUFFER) {
        for (GLint i = 0; buffers & GL_COLOR_BUFFER_BIT && i < gl_integer(GL_MAX_COLOR_ATTACHMENTS);
             i++)
            note_attachment(player, framebuffer, target, GL_COLOR_ATTACHMENT0 + (GLenum)i, is_loan);
        if (buffers & GL_DEPTH_BUFFER_BIT)
            note_attachment(player, framebuffer, target, GL_DEPTH_ATTACHMENT, is_loan);
        if (buffers & GL_STENCIL_BUFFER_BIT)
            note_attachment(player, framebuffer, target, GL_STENCIL_ATTACHMENT, is_loan);
    } else if (surface) {
        struct tracked **window = player->history->windows[surface - player->surfaces];
        note_target(player, buffers & GL_COLOR_BUFFER_BIT ? window[0] : NULL, is_loan);
        note_target(player, buffers & ~GL_COLOR_BUFFER_BIT ? window[1] : NULL, is_loan);
    }
}

static void note_indexed(struct player *player, GLenum target, GLuint index,
                         const struct tracked *holder) {
    GLuint name = (GLuint)gl_indexed_integer(gl_buffer_binding(target), index);
    contents_note_write(player, objects_held(player, OBJECT_BUFFER, name, holder), true);
}

/* All that is bound for shaders to write, whether or not these shaders do. */
static void note_storage(struct player *player) {
    for (GLuint index = 0; index < player->history->storage_slots; index++) {
        note_indexed(player, GL_SHADER_STORAGE_BUFFER, index, NULL);
        note_indexed(player, GL_ATOMIC_COUNTER_BUFFER, index, NULL);
        struct tracked *texture = objects_held(
            player, OBJECT_TEXTURE, (GLuint)gl_indexed_integer(GL_IMAGE_BINDING_NAME, index), NULL);
        contents_note_write(player, texture && texture->buffer ? texture->buffer : texture, true);
    }
}

static void note_outputs(struct player *player, const struct effect *effect) {
    if (!gl_integer(GL_TRANSFORM_FEEDBACK_ACTIVE))
        return;
    const struct tracked *feedback = objects_meant(player, effect->call, effect->owner);
    for (GLint i = 0; i < gl_integer(GL_MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS); i++)
        note_indexed(player, GL_TRANSFORM_FEEDBACK_BUFFER, (GLuint)i, feedback);
}

void writes_note_action(struct player *player, const struct call *call) {
    struct history *history = player->history;
    if (history->block)
        history->block->is_reusable = false;
    if (checkpoint_count(history) && !history_is_exploring(history))
        return;
    history->earned_bytes +=
        BYTES_PER_DRAW + (size_t)(GLuint)call_named_integer(call, "count", 0) * BYTES_PER_VERTEX;
    if (!checkpoint_count(history) || (call->info->flags & CALL_DRAW && history->knows_targets))
        return;
    /* GL has not seen a list's gathered calls yet. */
    GLbitfield tested = player->lists.is_gathering ? player->lists.tested_buffers : 0;
    EACH_EFFECT (effect, call) {
        if (effect.piece == PIECE_RESOURCES)
            note_storage(player);
        else if (effect.piece == PIECE_OUTPUTS)
            note_outputs(player, &effect);
        else if (effect.piece == PIECE_IMAGES && effect.verb == VERB_WRITES)
            writes_note_framebuffer(player, effect.owner.target, uses_buffers(&effect) | tested,
                                    false);
    }
    history->knows_targets |= (call->info->flags & CALL_DRAW) != 0;
    gl_take_error();
}

/* A texture that stands in for a compressed one differs from a plain one of its format. */
static uint64_t shape_of(const struct player *player, const struct tracked *texture) {
    return copy_texture_shape(texture->target) + map_get(&player->context->group->portable.formats,
                                                         object_key(OBJECT_TEXTURE, texture->host));
}

/* Levels that are given again as they were can be put back like any contents. */
static void watch_shape(struct player *player, struct tracked *texture) {
    struct history *history = player->history;
    if (!checkpoint_count(history) || tracked_is_new(history, texture))
        return;
    if (texture->kind != OBJECT_TEXTURE) {
        journal_pin(player, texture);
        return;
    }
    history->reshaped = texture;
    history->shape = shape_of(player, texture);
}

void writes_note_reshape(struct player *player) {
    struct history *history = player->history;
    if (history->shape != shape_of(player, history->reshaped))
        journal_pin(player, history->reshaped);
    history->reshaped = NULL;
}

static void note_mapping(struct player *player, const struct effect *effect,
                         struct tracked *buffer) {
    if (player->history->block)
        player->history->block->is_reusable = false;
    if (effect->verb == VERB_ENDS) {
        if (gl_buffer_parameter(effect->owner.target, GL_BUFFER_ACCESS_FLAGS) &
            GL_MAP_PERSISTENT_BIT_EXT)
            journal_pin(player, buffer);
        scopes_close(player, OBJECT_BUFFER, buffer->host);
        return;
    }
    if (effect->key & GL_MAP_WRITE_BIT)
        contents_note_write(player, buffer, false);
    if (effect->key & GL_MAP_PERSISTENT_BIT_EXT)
        journal_pin(player, buffer);
    else
        scopes_open(player, OBJECT_BUFFER, buffer->host);
    if (buffer->death != NO_CALL)
        journal_pin(player, player->history->contexts[context_index(player)]);
}

/* A restored image can be a window's or an external one, and pixels can go to the program. */
static void note_special_contents(struct player *player, const struct effect *effect,
                                  const struct tracked *owner) {
    struct history *history = player->history;
    if (effect->owner.target == GL_TEXTURE_EXTERNAL_OES) {
        rewind_barrier(player);
    } else if (effect->owner.target == GL_FRAMEBUFFER_DEFAULT) {
        const struct player_surface *surface =
            player_find_surface(player, (uint32_t)effect->owner.name);
        for (int i = 0; surface && i < 2; i++)
            contents_note_write(player, history->windows[surface - player->surfaces][i], false);
    } else if (effect->owner.target == GL_PIXEL_PACK_BUFFER &&
               effect->call->info->flags & CALL_USES_FRAMEBUFFER) {
        /* Its result is compared with the device's. */
        history->needs_draws |= !owner && history_is_exploring(history);
        history->contexts[context_index(player)]->read_call = player->position;
    }
}

void writes_note_effect(struct player *player, const struct effect *effect, struct tracked *owner,
                        bool reads_gpu) {
    if (effect->piece == PIECE_CONTENTS)
        note_special_contents(player, effect, owner);
    if (!owner || effect->verb == VERB_CONTINUES)
        return;
    if (effect->piece == PIECE_MAPPING) {
        note_mapping(player, effect, owner);
        return;
    }
    contents_note_write(player, owner, effect->verb == VERB_WRITES || reads_gpu);
    if (effect->piece == PIECE_STORAGE)
        journal_pin(player, owner);
    /* New storage ends a buffer's mapping. */
    if (effect->piece != PIECE_CONTENTS && effect->owner.kind == OBJECT_BUFFER)
        scopes_close(player, OBJECT_BUFFER, owner->host);
    else if (effect->piece == PIECE_SIZE || effect->piece == PIECE_MIPMAPS)
        watch_shape(player, owner);
}
