#include "replay/player/portable/offsets.h"
#include "replay/player/portable/staging.h"
#include <stdlib.h>

static int64_t remainder_of(int64_t offset, int64_t size, GLenum alignment_name) {
    GLint alignment = gl_integer(alignment_name);
    gl_take_error();
    return alignment > 0 && offset > 0 && size > 0 && size < INT64_MAX / 2 ? offset % alignment : 0;
}

static void adapt_binding(struct player *player, struct call *call) {
    GLenum target = (GLenum)call->args[0].u;
    int64_t remainder = 0;
    if (target != GL_UNIFORM_BUFFER && target != GL_SHADER_STORAGE_BUFFER)
        return;
    if (call->info->canonical == CALL_glBindBufferRange && call->args[2].u && call->args[3].i) {
        remainder =
            remainder_of(call->args[3].i, call->args[4].i,
                         target == GL_UNIFORM_BUFFER ? GL_UNIFORM_BUFFER_OFFSET_ALIGNMENT
                                                     : GL_SHADER_STORAGE_BUFFER_OFFSET_ALIGNMENT);
        call->args[3].i -= remainder;
        call->args[4].i += remainder;
    }
    map_put(&player->context->portable.remainders, (uint64_t)target << 32 | (GLuint)call->args[1].u,
            (uint64_t)remainder);
}

static void forget_texture(struct map *moved, GLuint texture) {
    struct moved_texture_buffer *range = map_get_pointer(moved, texture);
    if (!range)
        return;
    gl.DeleteBuffers(1, &range->copy);
    free(range);
    map_put(moved, texture, 0);
}

static void adapt_texture(struct player *player, struct call *call) {
    struct map *moved = &player->context->group->portable.texture_buffers;
    GLuint texture = (GLuint)gl_integer(GL_TEXTURE_BINDING_BUFFER);
    forget_texture(moved, texture);
    if (call->info->canonical != CALL_glTexBufferRange || !call->args[2].u ||
        !remainder_of(call->args[3].i, call->args[4].i, GL_TEXTURE_BUFFER_OFFSET_ALIGNMENT))
        return;
    struct moved_texture_buffer *range = malloc(sizeof *range);
    if (!range || !map_put_pointer(moved, texture, range)) {
        free(range);
        return;
    }
    *range =
        (struct moved_texture_buffer){(GLuint)call->args[2].u, 0, call->args[3].i, call->args[4].i};
    staging_copy_range(range->buffer, range->offset, range->size, &range->copy);
    call->args[2].u = range->copy;
    call->args[3].i = 0;
}

void offsets_adapt(struct player *player, struct call *call) {
    enum call_id id = call->info->canonical;
    if (id == CALL_glBindBufferRange || id == CALL_glBindBufferBase)
        adapt_binding(player, call);
    else if (id == CALL_glTexBufferRange || id == CALL_glTexBuffer)
        adapt_texture(player, call);
}

GLint64 offsets_remainder(const struct player *player, GLenum target, GLuint index) {
    return (GLint64)map_get(&player->context->portable.remainders, (uint64_t)target << 32 | index);
}

void offsets_forget(struct player *player, enum object_kind kind, GLuint name) {
    struct map *moved = &player->context->group->portable.texture_buffers;
    if (kind == OBJECT_TEXTURE)
        forget_texture(moved, name);
    for (struct map_entry *entry = NULL;
         kind == OBJECT_BUFFER && (entry = map_next(moved, entry));) {
        struct moved_texture_buffer *range = (void *)(uintptr_t)entry->value;
        if (range->buffer == name) {
            staging_copy_range(name, range->offset, range->size, &range->copy);
            range->buffer = 0;
        }
    }
}
