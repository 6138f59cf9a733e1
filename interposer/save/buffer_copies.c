#include "interposer/save/buffer_copies.h"
#include "core/gl/buffer.h"
#include "core/gl/uses.h"
#include "interposer/track/outside_sources.h"
#include "interposer/track/tracker.h"

#define STRETCH ((int64_t)256 << 10)
#define MAX_KEPT 1024
/* What the copies leave to the other tables of their budget. */
#define SPARE_BYTES ((size_t)4 << 20)

struct copy {
    int64_t size;
    bool may_be_reused;
    uint8_t bytes[];
};

static struct map *copies(void) {
    return &this_thread.context->group->buffer_copies;
}

void buffer_copies_forget(void) {
    tracker_finish_owned(copies());
}

static struct copy *read_stretch(GLenum target, GLuint name, int64_t start, int64_t end) {
    struct buffer_state state = buffer_state_get(target);
    struct bytes data = {0};
    bool may_be_reused = !state.is_mapped && !outside_find(OBJECT_BUFFER, name);
    if (end > state.size)
        return NULL;
    if (may_be_reused)
        end = end / STRETCH * STRETCH + STRETCH < state.size ? end / STRETCH * STRETCH + STRETCH
                                                             : state.size;
    size_t size = (size_t)(end - start);
    if (copies()->count >= MAX_KEPT || !budget_has_room(BUDGET_OBJECTS, size + SPARE_BYTES))
        buffer_copies_forget();
    struct copy *copy = budget_has_room(BUDGET_OBJECTS, size + SPARE_BYTES / 4) &&
                                buffer_read(target, start, size, &data)
                            ? tracker_allocate(sizeof *copy + size)
                            : NULL;
    if (copy) {
        *copy = (struct copy){end - start, may_be_reused};
        memcpy(copy->bytes, data.data, size);
    }
    bytes_finish(&data);
    return copy;
}

const void *buffer_copies_read(GLenum target, int64_t offset, int64_t size) {
    GLuint name = (GLuint)gl_integer(gl_buffer_binding(target));
    if (!name || offset < 0 || size <= 0 || offset / STRETCH > UINT32_MAX)
        return NULL;
    int64_t start = offset / STRETCH * STRETCH;
    uint64_t key = (uint64_t)name << 32 | (uint64_t)(offset / STRETCH);
    const struct copy *copy = map_get_pointer(copies(), key);
    if (!copy || !copy->may_be_reused || offset + size > start + copy->size) {
        struct copy *fresh = read_stretch(target, name, start, offset + size);
        tracker_put_owned(copies(), key, fresh);
        copy = map_get_pointer(copies(), key);
    }
    return copy ? copy->bytes + (offset - start) : NULL;
}

static void forget_buffer(GLuint name) {
    for (struct map_entry *entry = NULL; (entry = map_next(copies(), entry));) {
        if (entry->key >> 32 == name)
            ((struct copy *)(uintptr_t)entry->value)->may_be_reused = false;
    }
}

/* What a shader writes is not there to be read until a barrier, or until feedback stops. */
void buffer_copies_follow(const struct call *call) {
    uint32_t flags = call->info->flags;
    if (!copies()->count)
        return;
    if (flags & (CALL_DELETES | CALL_DISPATCH) ||
        call_changes(call->info, PIECE_BIT(BARRIER) | PIECE_BIT(RECORDING)) ||
        (this_thread.context->group->users > 1 &&
         (flags & CALL_WAITS || call->info->canonical == CALL_glWaitSync))) {
        buffer_copies_forget();
        return;
    }
    EACH_EFFECT (effect, call) {
        if (effect.owner.kind == OBJECT_BUFFER && effect.verb != VERB_READS)
            forget_buffer(uses_name(effect.owner));
    }
}
