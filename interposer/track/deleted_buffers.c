#include "interposer/track/deleted_buffers.h"
#include "core/gl/buffer.h"
#include "interposer/common/quiet.h"
#include "interposer/track/budget.h"
#include <string.h>

#define MAX_KEPT_CONTENTS (1 << 20)
/* A sweep asks this much of each vertex array, so it waits for as many deletions. */
#define DELETIONS_PER_ARRAY 16
#define MIN_SWEPT 1024
/* Another context's arrays cannot be asked. For them, this many deletions are kept at each end of
 * the run: the first hold what lasts, and the latest what comes and goes. */
#define KEPT_UNASKED 4096

static struct map *deleted_buffers(void) {
    return &this_thread.context->group->deleted_buffers;
}

static void drop_contents(struct deleted_buffer *deleted) {
    if (deleted->is_kept)
        budget_give_back(BUDGET_CONTENTS, (size_t)deleted->size);
    deleted->is_kept = false;
}

static int index_of(const GLuint *names, int count, GLuint name) {
    while (count && names[count - 1] != name)
        count--;
    return count - 1;
}

/* Of the bound array. Returns how many there are. */
static int attribute_buffers(GLuint names[MAX_VERTEX_ATTRIBUTES]) {
    int count = vertex_attribute_count();
    for (int i = 0; i < count; i++)
        names[i] = (GLuint)gl_attribute_parameter((GLuint)i, GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING);
    return count;
}

/* A program that deletes a name twice can delete a keeper, and then be given its name. */
static bool is_still_ours(const struct context *context, GLuint keeper) {
    return keeper && !map_get(&context->vertex_arrays, keeper) && gl.IsVertexArray(keeper);
}

static void drop_keeper(struct context *context, int index) {
    if (context == this_thread.context && is_still_ours(context, context->keepers[index]))
        gl.DeleteVertexArrays(1, &context->keepers[index]);
    context->keepers[index] = 0;
}

bool deleted_buffers_read(GLuint name, size_t size, struct bytes *contents) {
    const struct context *context = this_thread.context;
    const struct deleted_buffer *deleted = map_get_pointer(deleted_buffers(), name);
    int index = index_of(context->orphans, context->orphan_count, name);
    if (!deleted || !deleted->is_kept || deleted->holder != context->id || index < 0 ||
        !is_still_ours(context, context->keepers[index]))
        return false;
    GLuint bound = (GLuint)gl_integer(GL_VERTEX_ARRAY_BINDING);
    gl.BindVertexArray(context->keepers[index]);
    bool was_read = buffer_read(GL_ELEMENT_ARRAY_BUFFER, 0, size, contents);
    gl.BindVertexArray(bound);
    return was_read;
}

/* Frees the contents of those that the default array has let go. It now has the buffers `held`. */
static void release_orphans(struct context *context, const GLuint *held, int count) {
    for (int i = context->orphan_count - 1; i >= 0; i--) {
        if (index_of(held, count, context->orphans[i]) >= 0)
            continue;
        struct deleted_buffer *deleted =
            map_get_pointer(&context->group->deleted_buffers, context->orphans[i]);
        if (deleted && deleted->holder == context->id) {
            drop_contents(deleted);
            if (deleted->is_reserved && context == this_thread.context &&
                !gl.IsBuffer(context->orphans[i]))
                gl.DeleteBuffers(1, &context->orphans[i]);
            deleted->holder = 0;
            deleted->is_reserved = false;
        }
        drop_keeper(context, i);
        context->orphans[i] = context->orphans[--context->orphan_count];
        context->keepers[i] = context->keepers[context->orphan_count];
        context->keepers[context->orphan_count] = 0;
    }
}

void deleted_buffers_forget_context(struct context *context) {
    release_orphans(context, NULL, 0);
}

/* The buffer that is bound for copying, and the kept one of the same name. */
static bool equals_kept(GLuint name, size_t size) {
    struct bytes bound = {0}, kept = {0};
    bool is_equal = deleted_buffers_read(name, size, &kept) &&
                    buffer_read(GL_COPY_READ_BUFFER, 0, size, &bound) &&
                    memcmp(bound.data, kept.data, size) == 0;
    bytes_finish(&bound);
    bytes_finish(&kept);
    return is_equal;
}

/* A buffer cannot be read through the default array. As the element buffer of an array of jgfx's it
 * can, with no copy or wait until a capture needs it. If the default array was known to hold an
 * older one of the same name, there is no telling which it holds now, so they must be equal. */
static void keep_contents(struct deleted_buffer *deleted, int index, GLint64 size) {
    struct context *context = this_thread.context;
    quiet_begin();
    if (deleted->holder) {
        /* The deletion is about to end any map. */
        gl.UnmapBuffer(GL_COPY_READ_BUFFER);
        if (size != deleted->size || !equals_kept(context->orphans[index], (size_t)size))
            drop_contents(deleted);
    } else if (size && size <= MAX_KEPT_CONTENTS &&
               /* The notice about the one buffer says more than the budget's would. */
               budget_has_room(BUDGET_CONTENTS, (size_t)size)) {
        GLuint bound = (GLuint)gl_integer(GL_VERTEX_ARRAY_BINDING);
        drop_keeper(context, index);
        gl.GenVertexArrays(1, &context->keepers[index]);
        gl.BindVertexArray(context->keepers[index]);
        gl.BindBuffer(GL_ELEMENT_ARRAY_BUFFER, context->orphans[index]);
        gl.BindVertexArray(bound);
        deleted->is_kept = budget_take(BUDGET_CONTENTS, (size_t)size);
    }
    if (!deleted->is_kept)
        drop_keeper(context, index);
    quiet_end();
}

static void add(GLuint name, bool is_held) {
    struct context *context = this_thread.context;
    if (!map_get(deleted_buffers(), name))
        tracker_put_owned(deleted_buffers(), name, tracker_allocate(sizeof(struct deleted_buffer)));
    struct deleted_buffer *deleted = map_get_pointer(deleted_buffers(), name);
    if (!deleted)
        return;
    gl.BindBuffer(GL_COPY_READ_BUFFER, name);
    GLint64 size = gl_buffer_parameter(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE);
    if (is_held && index_of(context->orphans, context->orphan_count, name) < 0)
        context->orphans[context->orphan_count++] = name;
    if (is_held)
        keep_contents(deleted, index_of(context->orphans, context->orphan_count, name), size);
    else if (size != deleted->size)
        drop_contents(deleted);
    deleted->holder = is_held ? context->id : deleted->holder;
    deleted->size = size;
    deleted->is_reserved = false;
    deleted->deletion = ++context->group->deletions;
}

/* False without memory. */
static bool find_held(struct map *held) {
    GLuint bound = (GLuint)gl_integer(GL_VERTEX_ARRAY_BINDING), names[MAX_VERTEX_ATTRIBUTES];
    bool is_whole = true;
    quiet_begin();
    for (struct map_entry *array = NULL;
         (array = map_next(&this_thread.context->vertex_arrays, array));) {
        /* Binding one for the first time would change what glIsVertexArray says. */
        if (!gl.IsVertexArray((GLuint)array->key))
            continue;
        gl.BindVertexArray((GLuint)array->key);
        for (int i = 0, count = attribute_buffers(names); i < count; i++) {
            /* A binding point need not be used by any attribute just now. */
            const GLuint both[] = {names[i],
                                   (GLuint)gl_indexed_integer(GL_VERTEX_BINDING_BUFFER, (GLuint)i)};
            for (size_t n = 0; n < COUNT_OF(both); n++)
                is_whole &= !map_get(deleted_buffers(), both[n]) || map_put(held, both[n], true);
        }
        is_whole &= map_put(held, (GLuint)gl_integer(GL_ELEMENT_ARRAY_BUFFER_BINDING), true);
    }
    gl.BindVertexArray(bound);
    quiet_end();
    return is_whole;
}

static bool others_have_arrays(void) {
    for (const struct context *other = tracked_contexts; other; other = other->next) {
        if (other != this_thread.context && other->group == this_thread.context->group &&
            other->vertex_arrays.count)
            return true;
    }
    return false;
}

static bool may_forget(const struct map_entry *entry, const struct map *held, bool is_blind) {
    const struct deleted_buffer *deleted = (const void *)(uintptr_t)entry->value;
    if (!deleted || deleted->holder || map_get(held, entry->key))
        return false;
    return !is_blind || (deleted->deletion > KEPT_UNASKED &&
                         this_thread.context->group->deletions - deleted->deletion > KEPT_UNASKED &&
                         !gl.IsBuffer((GLuint)entry->key));
}

/* A driver that never reuses names would otherwise grow the table for ever. */
static void sweep(struct share_group *group) {
    struct map held = {0}, *table = &group->deleted_buffers;
    bool is_blind = others_have_arrays();
    /* One that reuses them has a small table, all of which may matter. */
    bool goes_on = !(is_blind && table->count < 4 * KEPT_UNASKED) && find_held(&held);
    for (size_t slot = 0; goes_on && slot < table->capacity; slot++) {
        while (slot < table->capacity && may_forget(&table->entries[slot], &held, is_blind)) {
            uint64_t name = table->entries[slot].key;
            if (is_blind && name > group->highest_forgotten)
                group->highest_forgotten = (GLuint)name;
            tracker_put_owned(table, name, NULL);
        }
    }
    group->buffers_after_sweep = table->count;
    map_finish(&held);
}

void deleted_buffers_note_name(GLuint name) {
    struct deleted_buffer *deleted = map_get_pointer(deleted_buffers(), name);
    if (deleted)
        deleted->is_reserved = false;
    /* While a forgotten name stays unused, an array that holds it gets a notice of its own. */
    else if (name <= this_thread.context->group->highest_forgotten)
        budget_note_loss(BUDGET_OBJECTS);
}

/* A driver that reuses names soon gives these back. To glIsBuffer they stay unused. */
void deleted_buffers_reserve_names(const GLuint *names, int64_t count) {
    const struct context *context = this_thread.context;
    GLuint taken[MAX_VERTEX_ATTRIBUTES];
    GLsizei room = count < MAX_VERTEX_ATTRIBUTES ? (GLsizei)count : MAX_VERTEX_ATTRIBUTES;
    bool has_orphan = false;
    for (int64_t i = 0; context->orphan_count && i < count; i++)
        has_orphan |= index_of(context->orphans, context->orphan_count, names[i]) >= 0;
    if (!has_orphan)
        return;
    gl.GenBuffers(room, taken);
    for (GLsizei i = 0; i < room; i++) {
        struct deleted_buffer *deleted = map_get_pointer(deleted_buffers(), taken[i]);
        if (deleted && deleted->holder == context->id)
            deleted->is_reserved = true;
        else
            gl.DeleteBuffers(1, &taken[i]);
    }
}

void deleted_buffers_add(const GLuint *names, int64_t count) {
    struct context *context = this_thread.context;
    struct share_group *group = context->group;
    GLuint held[MAX_VERTEX_ATTRIBUTES];
    int held_count = 0;
    if (!context->vertex_arrays.count && !context->orphan_count && group->users == 1)
        return;
    if (group->deleted_buffers.count > 2 * group->buffers_after_sweep + MIN_SWEPT +
                                           DELETIONS_PER_ARRAY * context->vertex_arrays.count)
        sweep(group);
    /* Deleting a buffer takes it out of the bound array only. */
    GLuint bound = (GLuint)gl_integer(GL_VERTEX_ARRAY_BINDING);
    /* A core context has no default array. */
    if (context->kind.profile != PROFILE_CORE && (bound || context->orphan_count)) {
        if (bound)
            gl.BindVertexArray(0);
        held_count = attribute_buffers(held);
        if (bound)
            gl.BindVertexArray(bound);
    }
    release_orphans(context, held, held_count);
    GLuint previous = (GLuint)gl_integer(GL_COPY_READ_BUFFER_BINDING);
    for (int64_t i = 0; i < count; i++) {
        if (gl.IsBuffer(names[i]))
            add(names[i], bound && index_of(held, held_count, names[i]) >= 0);
    }
    gl.BindBuffer(GL_COPY_READ_BUFFER, gl.IsBuffer(previous) ? previous : 0);
}
