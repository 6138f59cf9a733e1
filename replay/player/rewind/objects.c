/* Follows objects as calls make and delete them. */
#include "core/base/hash.h"
#include "replay/player/state/state.h"
#include "replay/player/state/name_tables.h"
#include "replay/player/portable/portable.h"
#include "replay/player/rewind/history.h"
#include <stdlib.h>

static uint64_t host_key(const struct player *player, enum object_kind kind, GLuint host) {
    uint64_t table = (uint64_t)(object_is_shared(kind) ? player->context->group - player->groups
                                                       : context_index(player));
    return object_key(kind, table << 32 | host);
}

struct tracked *objects_add(struct player *player, int kind, GLuint name) {
    struct history *history = player->history;
    uint32_t identity[] = {player->position, (uint32_t)kind, name};
    uint64_t key = hash_bytes(identity, sizeof identity, 0);
    struct tracked *object = map_get_pointer(&history->by_birth, key);
    if (!object && (object = calloc(1, sizeof *object))) {
        *object = (struct tracked){kind, (uint32_t)ARRAY_COUNT(struct tracked *, history->objects),
                                   player->position, .name = name};
        history_list(history, &history->objects, object);
        if (history->objects.failed) {
            free(object);
            return NULL;
        }
        history->is_broken |= !map_put_pointer(&history->by_birth, key, object);
    }
    history->is_broken |= !object;
    if (!object)
        return NULL;
    object->lives++;
    object->death = NO_CALL;
    object->target = 0;
    object->predecessor = object->buffer = NULL;
    if ((object->block = history->block)) {
        history_list(history, &history->block->made, object);
        history->block->is_reusable &= kind < OBJECT_SYNC;
    }
    return object;
}

struct tracked *objects_find(struct player *player, enum object_kind kind, GLuint host) {
    if (!host)
        return player->history->contexts[context_index(player)];
    return kind < OBJECT_KIND_COUNT
               ? map_get_pointer(&player->history->by_host, host_key(player, kind, host))
               : NULL;
}

/* A `holder` of NULL is the current context, which lets go of what it deletes itself. */
bool objects_may_be_confused(const struct player *player, const struct tracked *object,
                             const struct tracked *holder) {
    if (!object->predecessor || !object_is_shared(object->kind) || object == holder)
        return false;
    return holder ? object->predecessor->death > holder->birth : player->context_count > 1;
}

struct tracked *objects_held(struct player *player, enum object_kind kind, GLuint host,
                             const struct tracked *holder) {
    struct tracked *object = host ? objects_find(player, kind, host) : NULL;
    if (!host || (object && !objects_may_be_confused(player, object, holder)))
        return object;
    rewind_barrier(player);
    return NULL;
}

struct tracked *objects_meant(struct player *player, const struct call *call,
                              struct reference object) {
    bool is_recorded = call && call->info->flags & CALL_PSEUDO;
    GLuint host =
        is_recorded ? (GLuint)names_find(player, object.kind, object.name) : uses_name(object);
    if (!object.is_bound || object.kind == OBJECT_PROGRAM)
        return host || texture_target_find(object.target) ? objects_find(player, object.kind, host)
                                                          : NULL;
    if (!uses_binding(object))
        rewind_barrier(player);
    if (!host && object.kind != OBJECT_BUFFER)
        return objects_find(player, object.kind, 0);
    struct reference array = {OBJECT_VERTEX_ARRAY, .is_bound = true};
    bool is_held = object.target == GL_ELEMENT_ARRAY_BUFFER;
    return objects_held(player, object.kind, host,
                        is_held ? objects_meant(player, NULL, array) : NULL);
}

static void note_deletion(struct player *player, enum object_kind kind, GLuint host) {
    struct tracked *object = host ? objects_find(player, kind, host) : NULL;
    if (!object)
        return;
    journal_pin(player, object);
    object->death = player->position;
    /* It may still be attached somewhere, where no copy can reach it. */
    player->history->needs_draws |= object->is_derived && history_is_exploring(player->history);
    scopes_close(player, kind, host);
}

void rewind_note_name(struct player *player, enum object_kind kind, uint64_t name,
                      uint64_t host_name) {
    struct history *history = player->history;
    if (!history || history->is_muted)
        return;
    if (history->block && (kind == OBJECT_SYNC || !host_name))
        history->block->is_reusable = false;
    if (kind == OBJECT_SYNC) {
        journal_name(player, kind, name, NULL);
    } else if (!host_name) {
        note_deletion(player, kind, (GLuint)names_find(player, kind, name));
    } else {
        struct tracked *object = objects_add(player, kind, (GLuint)name);
        uint64_t key = host_key(player, kind, (GLuint)host_name);
        if (!object)
            return;
        object->host = (GLuint)host_name;
        object->context = context_index(player);
        object->predecessor = map_get_pointer(&history->by_host, key);
        history->is_broken |= !map_put_pointer(&history->by_host, key, object);
        journal_name(player, kind, name, object);
    }
}

void objects_discard(struct player *player, struct tracked *object) {
    void (*const deleters[OBJECT_KIND_COUNT])(GLsizei, const GLuint *) = {
        [OBJECT_BUFFER] = gl.DeleteBuffers,
        [OBJECT_TEXTURE] = gl.DeleteTextures,
        [OBJECT_RENDERBUFFER] = gl.DeleteRenderbuffers,
        [OBJECT_SAMPLER] = gl.DeleteSamplers,
        [OBJECT_FRAMEBUFFER] = gl.DeleteFramebuffers,
        [OBJECT_VERTEX_ARRAY] = gl.DeleteVertexArrays,
        [OBJECT_FEEDBACK] = gl.DeleteTransformFeedbacks,
        [OBJECT_PIPELINE] = gl.DeleteProgramPipelines,
        [OBJECT_QUERY] = gl.DeleteQueries,
    };
    uint64_t key = host_key(player, object->kind, object->host);
    if (object->death == NO_CALL)
        portable_forget(player, object->kind, object->host);
    if (object->death == NO_CALL && deleters[object->kind])
        deleters[object->kind](1, &object->host);
    else if (object->death == NO_CALL)
        player_delete_program_object(player, object->kind, object->host);
    if (map_get_pointer(&player->history->by_host, key) == object) {
        const struct tracked *before = object->predecessor;
        bool is_still_dead = before && before->host == object->host && before->death != NO_CALL;
        map_put_pointer(&player->history->by_host, key, is_still_dead ? before : NULL);
        if (!is_still_dead)
            map_put(&names_table(player, object->kind)->to_capture,
                    object_key(object->kind, object->host), 0);
    }
    object->host = 0;
    object->lives++;
    gl_take_error();
}

void objects_finish(struct history *history) {
    EACH_BY_INDEX (struct tracked *, object, history->objects)
        free(*object);
    bytes_finish(&history->objects);
    map_finish(&history->by_birth);
    map_finish(&history->by_host);
}
