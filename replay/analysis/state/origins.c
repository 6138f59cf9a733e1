#include "replay/analysis/state/origins.h"
#include "core/base/hash.h"
#include <stdlib.h>
#include <string.h>

#define MAX_UNIFORM_ELEMENTS 4096
/* Holds the longest list of names that a call deletes. */
#define MAX_DATA_READ ((size_t)1 << 20)

/* Histories that have no row. */
#define UNIFORM CALL_glProgramUniform1i
#define LIFE CALL_jgfxObject /* an object's deletions, or a program's links */

static uint64_t key_of(const struct origin_view *view, enum call_id setter, enum object_kind kind,
                       GLuint owner, uint64_t which) {
    uint64_t parts[] = {setter, kind, owner, which, view->context};
    if (kind && owner && object_is_shared(kind))
        parts[4] = map_get(&view->origins->groups, view->context);
    /* What is bound to restore an object is undone afterwards. */
    else if (!kind && view->origins->restoring && view->call == view->origins->next)
        parts[4] = (uint64_t)view->origins->restoring << 32;
    return hash_bytes(parts, sizeof parts, 0);
}

/* The history up to the view's call. */
static const struct origin *history_of(const struct origin_view *view, uint64_t key,
                                       size_t *count) {
    const struct bytes *history = map_get_pointer(&view->origins->histories, key);
    const struct origin *list = history ? ARRAY_OF(struct origin, *history) : NULL;
    *count = 0;
    for (size_t high = list ? ARRAY_COUNT(struct origin, *history) : 0; *count < high;) {
        size_t middle = *count + (high - *count) / 2;
        if (list[middle].call <= view->call)
            *count = middle + 1;
        else
            high = middle;
    }
    return list;
}

static struct origin latest(const struct origin_view *view, uint64_t key) {
    size_t count;
    const struct origin *list = history_of(view, key, &count);
    return count ? list[count - 1] : (struct origin){0};
}

static struct origin find_living(const struct origin_view *view, enum call_id setter,
                                 enum object_kind kind, GLuint owner, uint64_t which) {
    struct origin found = latest(view, key_of(view, setter, kind, owner, which));
    bool is_stale = kind && latest(view, key_of(view, LIFE, kind, owner, 0)).call > found.call;
    return is_stale ? (struct origin){0} : found;
}

struct origin origin_find(const struct origin_view *view, enum call_id setter, GLuint owner,
                          uint64_t which) {
    const struct origin_row *row = origin_row_find(setter);
    return find_living(view, row->setter, row->kind, owner, which);
}

uint32_t origin_of_index(const struct origin_view *view, enum call_id setter, GLenum which,
                         uint32_t index) {
    size_t count;
    const struct origin *list = history_of(
        view, key_of(view, origin_row_find(setter)->setter, OBJECT_NONE, 0, which), &count);
    while (count && list[count - 1].value != EVERY_INDEX && list[count - 1].value != index)
        count--;
    return count ? list[count - 1].call : 0;
}

struct origin origin_of_binding(const struct origin_view *view, enum call_id setter, GLuint owner,
                                uint64_t which, enum object_kind kind) {
    struct origin bound = origin_find(view, setter, owner, which),
                  deleted = latest(view, key_of(view, LIFE, kind, bound.value, 0));
    bool is_unbound = bound.value && deleted.call > bound.call && deleted.value == view->context;
    return is_unbound ? (struct origin){deleted.call, 0} : bound;
}

static uint64_t location_key(const struct origin_view *view, GLuint program, const char *name) {
    return hash_bytes(name, strlen(name),
                      key_of(view, UNIFORM, OBJECT_PROGRAM, program,
                             latest(view, key_of(view, LIFE, OBJECT_PROGRAM, program, 0)).call));
}

struct origin origin_of_uniform(const struct origin_view *view, GLuint program, const char *name) {
    uint64_t location = map_get(&view->origins->locations, location_key(view, program, name));
    return location ? find_living(view, UNIFORM, OBJECT_PROGRAM, program, location - 1)
                    : (struct origin){0};
}

/* Returns the call that had set it. */
static uint32_t record(const struct origin_view *view, uint64_t key, uint64_t value) {
    struct origins *origins = view->origins;
    struct bytes *history = map_get_pointer(&origins->histories, key);
    if (!history && (!(history = calloc(1, sizeof *history)) ||
                     !map_put_pointer(&origins->histories, key, history))) {
        free(history);
        origins->is_out_of_memory = true;
        return 0;
    }
    size_t count = ARRAY_COUNT(struct origin, *history);
    bytes_append(history, &(struct origin){view->call, (uint32_t)value}, sizeof(struct origin));
    origins->is_out_of_memory |= history->failed;
    return count ? ARRAY_OF(struct origin, *history)[count - 1].call : 0;
}

static GLuint bound_object(const struct origin_view *view, const struct call *call,
                           enum object_kind kind) {
    uint64_t target = call->args[call->info->canonical == CALL_glCopyBufferSubData].u;
    GLuint unit = origin_find(view, CALL_glActiveTexture, 0, 0).value,
           array = origin_of_binding(view, CALL_glBindVertexArray, 0, 0, OBJECT_VERTEX_ARRAY).value;
    if (texture_is_face(target))
        target = GL_TEXTURE_CUBE_MAP;
    if (kind == OBJECT_TEXTURE)
        return origin_of_binding(view, CALL_glBindTexture, unit, target, kind).value;
    if (kind == OBJECT_FRAMEBUFFER)
        return origin_of_binding(view, CALL_glBindFramebuffer, 0,
                                 target == GL_READ_FRAMEBUFFER ? target : GL_DRAW_FRAMEBUFFER, kind)
            .value;
    if (kind == OBJECT_BUFFER && target == GL_ELEMENT_ARRAY_BUFFER)
        return origin_find(view, CALL_glBindVertexBuffer, array, target).value;
    return kind == OBJECT_BUFFER ? origin_of_binding(view, CALL_glBindBuffer, 0, target, kind).value
                                 : array;
}

static uint64_t value_of(const struct call *call, const struct origin_row *row) {
    const struct call_info *info = call->info;
    for (int i = info->arg_count - 1; i >= 0; i--) {
        if (info->args[i].object && info->args[i].shape == SHAPE_SCALAR)
            return call->args[i].u;
    }
    if (row->setter == CALL_glActiveTexture)
        return call->args[0].u - GL_TEXTURE0;
    if (row->setter == CALL_glVertexAttribBinding)
        return call->args[1].u;
    int64_t face = call_named_integer(call, "face", GL_FRONT_AND_BACK);
    return (uint64_t)(face != GL_FRONT_AND_BACK
                          ? face == GL_BACK
                          : call_named_integer(call, "index",
                                               call_named_integer(call, "buf", EVERY_INDEX)));
}

/* Returns the one call that had set all that this one sets, or 0. */
static uint32_t follow_setter(const struct origin_view *view, const struct call *call,
                              const struct origin_row *row) {
    uint64_t which = row->which == NO_ARGUMENT ? 0 : (GLuint)call->args[row->which].u,
             value = value_of(call, row), second = 0;
    if (row->setter == CALL_glBindBuffer && which == GL_ELEMENT_ARRAY_BUFFER)
        row = origin_row_find(CALL_glBindVertexBuffer);
    GLuint owner = row->owner == OWNER_UNIT    ? origin_find(view, CALL_glActiveTexture, 0, 0).value
                   : row->owner == OWNER_BOUND ? bound_object(view, call, row->kind)
                   : row->owner == OWNER_NAMED ? (GLuint)call->args[0].u
                                               : 0;
    if (row->setter == CALL_glBindBufferBase) {
        record(view, key_of(view, CALL_glBindBuffer, OBJECT_NONE, 0, call->args[0].u), value);
        which |= call->args[0].u << 32;
    } else if (row->setter == CALL_glBindFramebuffer && which == GL_FRAMEBUFFER) {
        which = GL_DRAW_FRAMEBUFFER;
        second = GL_READ_FRAMEBUFFER;
    } else if (row->setter == CALL_glFramebufferTexture && which == GL_DEPTH_STENCIL_ATTACHMENT) {
        which = GL_DEPTH_ATTACHMENT;
        second = GL_STENCIL_ATTACHMENT;
    }
    uint32_t earlier = record(view, key_of(view, row->setter, row->kind, owner, which), value);
    if (second &&
        record(view, key_of(view, row->setter, row->kind, owner, second), value) != earlier)
        return 0;
    return row->is_plain ? earlier : 0;
}

static uint32_t follow_uniform(const struct origin_view *view, const struct call *call, int index) {
    GLuint program =
        index ? (GLuint)call->args[0].u : origin_find(view, CALL_glUseProgram, 0, 0).value;
    if (!program)
        program = origin_find(view, CALL_glActiveShaderProgram,
                              origin_find(view, CALL_glBindProgramPipeline, 0, 0).value, 0)
                      .value;
    int64_t first = (GLint)call->args[index].i, count = call_named_integer(call, "count", 1);
    uint32_t earlier = 0;
    for (int64_t i = 0; first >= 0 && i < count && i < MAX_UNIFORM_ELEMENTS; i++) {
        uint32_t before =
            record(view, key_of(view, UNIFORM, OBJECT_PROGRAM, program, (uint64_t)(first + i)),
                   (uint64_t)i);
        earlier = !i || before == earlier ? before : 0;
    }
    return earlier;
}

/* Only glDelete*s(count, names). A deleted program or shader stays in use. */
static void follow_deletion(const struct origin_view *view, const struct call *call) {
    if (call->info->arg_count != 2 || call->sizes[1] == NO_DATA || !call->args[1].p)
        return;
    for (size_t i = 0; i < call->sizes[1] / sizeof(GLuint); i++) {
        GLuint name = ((const GLuint *)call->args[1].p)[i];
        if (name)
            record(view, key_of(view, LIFE, call_object_kind(call, 1), name, 0), view->context);
    }
}

static void follow_pseudo_call(const struct origin_view *view, const struct call *call) {
    struct origins *origins = view->origins;
    const union value *args = call->args;
    if (call->info->id == CALL_jgfxContext)
        origins->is_out_of_memory |= !map_put(&origins->groups, args[0].u, 1 + args[1].u);
    else if (call->info->id == CALL_jgfxLinked)
        record(view, key_of(view, LIFE, OBJECT_PROGRAM, (GLuint)args[0].u, 0), 0);
    else if (args[1].u == GL_UNIFORM)
        origins->is_out_of_memory |=
            !map_put(&origins->locations, location_key(view, (GLuint)args[0].u, call_text(call, 3)),
                     1 + (uint64_t)(GLuint)args[2].i);
}

static void follow(const struct origin_view *view, const struct call_info *info) {
    struct origins *origins = view->origins;
    const struct call *call = &origins->decoded.call;
    const struct origin_row *row = origin_row_find(info->canonical);
    int location = origin_location_index(info);
    bool is_fact = info->id == CALL_jgfxContext || info->id == CALL_jgfxLinked ||
                   info->id == CALL_jgfxInterface,
         needs_data = is_fact || info->flags & CALL_DELETES;
    if (info->id == CALL_jgfxObject || info->id == CALL_jgfxObjectEnd ||
        info->id == CALL_jgfxCurrent)
        origins->restoring = info->id == CALL_jgfxObject ? view->call : 0;
    if ((!row && location < 0 && !needs_data) ||
        !capture_decode(view->capture, view->call, needs_data ? MAX_DATA_READ : 0,
                        &origins->decoded))
        return;
    if (row)
        origins->replaced = follow_setter(view, call, row);
    else if (location >= 0)
        origins->replaced = follow_uniform(view, call, location);
    else if (is_fact)
        follow_pseudo_call(view, call);
    else
        follow_deletion(view, call);
}

struct origin_view origins_at(struct origins *origins, const struct player *player, uint32_t call) {
    struct capture *capture = player_capture(player);
    uint32_t start = capture_frame_of(capture, call)->range_start;
    if (origins->start != start) {
        origins_finish(origins);
        origins->start = origins->next = start;
    }
    for (; origins->next <= call; origins->next++) {
        const struct stored_call *stored = capture_call(capture, origins->next);
        const struct call_info *info = capture_signature(capture, origins->next)->info;
        origins->replaced = 0;
        if (info && !stored->error && !player_skips(player, origins->next))
            follow(&(struct origin_view){origins, capture, stored->context, origins->next}, info);
    }
    return (struct origin_view){origins, capture, player_context_id(player), call};
}

void origins_finish(struct origins *origins) {
    for (struct map_entry *entry = NULL; (entry = map_next(&origins->histories, entry));) {
        struct bytes *history = (void *)(uintptr_t)entry->value;
        bytes_finish(history);
        free(history);
    }
    map_finish(&origins->histories);
    map_finish(&origins->groups);
    map_finish(&origins->locations);
    decoded_call_finish(&origins->decoded);
    *origins = (struct origins){0};
}
