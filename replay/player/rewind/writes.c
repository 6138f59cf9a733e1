/* Tells which images and buffers a call may write to. */
#include "core/gl/buffer.h"
#include "replay/player/state/state.h"
#include "replay/player/state/name_tables.h"
#include "replay/player/rewind/history.h"

#define ALL_BUFFERS (GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT)
/* Copying this much takes about as long as a modest draw, and as one vertex. */
#define BYTES_PER_DRAW ((size_t)512 << 10)
#define BYTES_PER_VERTEX 256

static void note_target(struct player *player, struct tracked *object, bool is_loan) {
    if (is_loan)
        contents_note_loan(player, object);
    else
        contents_note_write(player, object, true);
}

static struct tracked *find_held(struct player *player, enum object_kind kind, GLuint host,
                                 const struct tracked *holder) {
    struct tracked *object = host ? objects_find(player, kind, host) : NULL;
    if (!host || (object && !objects_may_be_confused(player, object, holder)))
        return object;
    rewind_barrier(player);
    return NULL;
}

static void note_attachment(struct player *player, const struct tracked *framebuffer, GLenum target,
                            GLenum point, bool is_loan) {
    GLint type = gl_attachment_parameter(target, point, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE);
    GLint name =
        type ? gl_attachment_parameter(target, point, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME) : 0;
    note_target(player, find_held(player, object_kind_of((GLenum)type), (GLuint)name, framebuffer),
                is_loan);
}

void writes_note_framebuffer(struct player *player, GLenum target, GLbitfield buffers,
                             bool is_loan) {
    bool is_read = target == GL_READ_FRAMEBUFFER;
    const struct player_surface *surface = is_read ? player->read : player->draw;
    const struct tracked *framebuffer =
        objects_bound(player, OBJECT_FRAMEBUFFER,
                      is_read ? GL_READ_FRAMEBUFFER_BINDING : GL_DRAW_FRAMEBUFFER_BINDING);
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
    contents_note_write(player, find_held(player, OBJECT_BUFFER, name, holder), true);
}

/* All that is bound for shaders to write, whether or not these shaders do. */
static void note_storage(struct player *player) {
    for (GLuint index = 0; index < player->history->storage_slots; index++) {
        note_indexed(player, GL_SHADER_STORAGE_BUFFER, index, NULL);
        note_indexed(player, GL_ATOMIC_COUNTER_BUFFER, index, NULL);
        struct tracked *texture = find_held(
            player, OBJECT_TEXTURE, (GLuint)gl_indexed_integer(GL_IMAGE_BINDING_NAME, index), NULL);
        contents_note_write(player, texture && texture->buffer ? texture->buffer : texture, true);
    }
}

static void note_draw(struct player *player) {
    writes_note_framebuffer(player, GL_DRAW_FRAMEBUFFER,
                            GL_COLOR_BUFFER_BIT |
                                (gl.IsEnabled(GL_DEPTH_TEST) ? GL_DEPTH_BUFFER_BIT : 0) |
                                (gl.IsEnabled(GL_STENCIL_TEST) ? GL_STENCIL_BUFFER_BIT : 0),
                            false);
    note_storage(player);
    if (!gl_integer(GL_TRANSFORM_FEEDBACK_ACTIVE))
        return;
    const struct tracked *feedback =
        objects_bound(player, OBJECT_FEEDBACK, GL_TRANSFORM_FEEDBACK_BINDING);
    for (GLint i = 0; i < gl_integer(GL_MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS); i++)
        note_indexed(player, GL_TRANSFORM_FEEDBACK_BUFFER, (GLuint)i, feedback);
}

static GLbitfield buffers_of(const struct call *call) {
    if (call->info->flags & CALL_BLIT)
        return (GLbitfield)call->args[8].u;
    if (call->info->canonical == CALL_glClear)
        return (GLbitfield)call->args[0].u;
    return call->args[0].u == GL_COLOR ? GL_COLOR_BUFFER_BIT : ALL_BUFFERS & ~GL_COLOR_BUFFER_BIT;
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
    if (call->info->flags & CALL_DRAW)
        note_draw(player);
    else if (call->info->flags & CALL_DISPATCH)
        note_storage(player);
    else
        writes_note_framebuffer(player, GL_DRAW_FRAMEBUFFER, buffers_of(call), false);
    history->knows_targets |= (call->info->flags & CALL_DRAW) != 0;
    gl_take_error();
}

struct tracked *writes_bound_texture(struct player *player, GLenum face) {
    const struct texture_target *target = texture_target_find(texture_target_of(face));
    if (target)
        return objects_bound(player, OBJECT_TEXTURE, target->binding);
    rewind_barrier(player);
    return NULL;
}

/* A texture that stands in for a compressed one differs from a plain one of its format. */
static uint64_t shape_of(const struct player *player, const struct tracked *texture) {
    return copy_texture_shape(texture->target) + map_get(&player->context->group->portable.formats,
                                                         object_key(OBJECT_TEXTURE, texture->host));
}

static void note_texture(struct player *player, GLenum face, bool is_derived, bool may_reshape) {
    struct history *history = player->history;
    struct tracked *texture = writes_bound_texture(player, face);
    contents_note_write(player, texture, is_derived);
    if (!texture || !may_reshape || !checkpoint_count(history) || tracked_is_new(history, texture))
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

static struct tracked *bound_buffer(struct player *player, uint64_t target) {
    GLenum binding = gl_buffer_binding((GLenum)target);
    bool is_held = target == GL_ELEMENT_ARRAY_BUFFER;
    return find_held(player, OBJECT_BUFFER, binding ? (GLuint)gl_integer(binding) : 0,
                     is_held ? objects_bound(player, OBJECT_VERTEX_ARRAY, GL_VERTEX_ARRAY_BINDING)
                             : NULL);
}

static void note_mapping(struct player *player, const struct call *call) {
    struct tracked *buffer = bound_buffer(player, call->args[0].u);
    bool is_range = call->info->canonical == CALL_glMapBufferRange;
    if (!buffer)
        return;
    if (player->history->block)
        player->history->block->is_reusable = false;
    if (call->info->canonical == CALL_glUnmapBuffer) {
        if (gl_buffer_parameter((GLenum)call->args[0].u, GL_BUFFER_ACCESS_FLAGS) &
            GL_MAP_PERSISTENT_BIT_EXT)
            journal_pin(player, buffer);
        scopes_close(player, OBJECT_BUFFER, buffer->host);
        return;
    }
    if (!is_range || call->args[3].u & GL_MAP_WRITE_BIT)
        contents_note_write(player, buffer, false);
    if (is_range && call->args[3].u & GL_MAP_PERSISTENT_BIT_EXT)
        journal_pin(player, buffer);
    else
        scopes_open(player, OBJECT_BUFFER, buffer->host);
    if (buffer->death != NO_CALL)
        journal_pin(player, player->history->contexts[context_index(player)]);
}

static bool note_buffer_transfer(struct player *player, const struct call *call) {
    struct history *history = player->history;
    struct tracked *buffer;
    switch (call->info->canonical) {
    case CALL_glBufferData:
    case CALL_glBufferStorageEXT:
    case CALL_glBufferSubData:
        contents_note_write(player, buffer = bound_buffer(player, call->args[0].u), false);
        if (call->info->canonical == CALL_glBufferStorageEXT)
            journal_pin(player, buffer);
        if (buffer && call->info->canonical != CALL_glBufferSubData)
            scopes_close(player, OBJECT_BUFFER, buffer->host);
        return true;
    case CALL_glCopyBufferSubData:
        contents_note_write(player, bound_buffer(player, call->args[1].u), true);
        return true;
    case CALL_glReadPixels:
    case CALL_glReadnPixels:
        contents_note_write(player, buffer = bound_buffer(player, GL_PIXEL_PACK_BUFFER), true);
        /* Its result is compared with the device's. */
        history->needs_draws |= !buffer && history_is_exploring(history);
        history->contexts[context_index(player)]->read_call = player->position;
        return true;
    case CALL_glMapBufferRange:
    case CALL_glMapBufferOES:
    case CALL_glUnmapBuffer:
        note_mapping(player, call);
        return true;
    default:
        return false;
    }
}

static void note_named(struct player *player, const struct call *call, int index, bool is_derived) {
    enum object_kind kind = call_object_kind(call, index);
    uint64_t name = call->args[index].u;
    GLuint host = (GLuint)(call->info->flags & CALL_PSEUDO ? names_find(player, kind, name) : name);
    contents_note_write(player, objects_find(player, kind, host), is_derived);
}

static void note_restored_image(struct player *player, const struct call *call) {
    const struct player_surface *surface = player_find_surface(player, (uint32_t)call->args[1].u);
    if (call->args[0].u == GL_TEXTURE_EXTERNAL_OES)
        rewind_barrier(player);
    else if (call->args[0].u != GL_FRAMEBUFFER_DEFAULT)
        note_named(player, call, 1, false);
    for (int i = 0; call->args[0].u == GL_FRAMEBUFFER_DEFAULT && surface && i < 2; i++)
        contents_note_write(player, player->history->windows[surface - player->surfaces][i], false);
}

bool writes_note_transfer(struct player *player, const struct call *call) {
    GLenum target = (GLenum)call->args[0].u;
    switch (call->info->canonical) {
    case CALL_glTexImage2D:
    case CALL_glTexImage3D:
    case CALL_glCompressedTexImage2D:
    case CALL_glCompressedTexImage3D:
        note_texture(player, target, gl_integer(GL_PIXEL_UNPACK_BUFFER_BINDING), true);
        return true;
    case CALL_glTexSubImage2D:
    case CALL_glTexSubImage3D:
    case CALL_glCompressedTexSubImage2D:
    case CALL_glCompressedTexSubImage3D:
        note_texture(player, target, gl_integer(GL_PIXEL_UNPACK_BUFFER_BINDING), false);
        return true;
    case CALL_glCopyTexImage2D:
    case CALL_glGenerateMipmap:
        note_texture(player, target, true, true);
        return true;
    case CALL_glCopyTexSubImage2D:
    case CALL_glCopyTexSubImage3D:
        note_texture(player, target, true, false);
        return true;
    case CALL_glCopyImageSubData:
        note_named(player, call, 6, true);
        return true;
    case CALL_glClearTexImageEXT:
    case CALL_glClearTexSubImageEXT:
    case CALL_jgfxRestoreBuffer:
    case CALL_jgfxMappedWrite:
        note_named(player, call, 0, false);
        return true;
    case CALL_jgfxDecodedImage:
    case CALL_jgfxRestoreImage:
        note_restored_image(player, call);
        return true;
    case CALL_glInvalidateFramebuffer:
    case CALL_glInvalidateSubFramebuffer:
        writes_note_framebuffer(player, target, ALL_BUFFERS, false);
        return true;
    default:
        return note_buffer_transfer(player, call);
    }
}
