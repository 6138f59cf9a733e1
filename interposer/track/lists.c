#include "interposer/track/lists.h"
#include "interposer/common/routes.h"
#include "interposer/common/session.h"
#include <stdlib.h>

static _Atomic int open_count;
static _Atomic bool has_lively;

bool lists_are_open_anywhere(void) {
    return open_count;
}

bool lists_may_be_lively(void) {
    return has_lively;
}

bool lists_open(GLuint name, GLenum mode) {
    struct context *context = this_thread.context;
    if (!context->max_list_depth)
        context->max_list_depth = gl_integer(GL_MAX_LIST_NESTING);
    if (!(context->list = tracker_allocate(sizeof *context->list)))
        return false;
    *context->list = (struct open_list){.name = name, .mode = mode};
    /* A list that is compiled again tends to be as long as before. */
    if (lists_find(name) && bytes_resize(&context->list->calls, lists_find(name)->size))
        context->list->calls.size = 0;
    open_count++;
    routes_reset(0);
    return true;
}

static void close_list(struct context *context) {
    if (!context->list)
        return;
    bytes_finish(&context->list->calls);
    free(context->list);
    context->list = NULL;
    context->set_list_aside = NULL;
    open_count--;
}

void lists_close(void) {
    close_list(this_thread.context);
}

void lists_append(struct bytes *calls, const struct call *call) {
    bytes_append(calls, &(uint16_t){(uint16_t)call->info->id}, sizeof(uint16_t));
    packed_put(calls, call);
}

bool lists_take(struct cursor *calls, struct unpacked_call *into) {
    uint16_t id;
    const void *at = cursor_take(calls, sizeof id);
    if (at)
        memcpy(&id, at, sizeof id);
    return at && packed_take(calls, &call_table[id], into);
}

const struct kept_list *lists_find(GLuint name) {
    return map_get_pointer(&this_thread.context->group->lists, name);
}

/* With the allocator's own header. */
static size_t cost_of(size_t size) {
    return sizeof(struct kept_list) + size + 2 * sizeof(size_t);
}

static void free_list(struct kept_list *list) {
    if (list)
        budget_give_back(BUDGET_LISTS, cost_of(list->size));
    free(list);
}

static void replace(uint64_t name, struct kept_list *list) {
    struct map *lists = &this_thread.context->group->lists;
    free_list(map_get_pointer(lists, name));
    if (!budget_put(BUDGET_LISTS, lists, name, (uintptr_t)list))
        free_list(list);
}

void lists_define(GLuint name, uint32_t traits, const struct bytes *calls) {
    /* What is left lets each list that does not fit have a notice of its own. */
    const size_t reserve = LISTS_BOUND / 16;
    replace(name, NULL);
    if (calls->failed || (calls->size && !budget_has_room(BUDGET_LISTS, calls->size + reserve)))
        traits |= LIST_IS_LOST;
    size_t size = traits & LIST_IS_LOST ? 0 : calls->size;
    if (!budget_take(BUDGET_LISTS, cost_of(size)))
        return;
    struct kept_list *list = malloc(sizeof *list + size);
    if (!list) {
        session_abandon(SAW_NO_MEMORY);
        return;
    }
    *list = (struct kept_list){traits, size};
    if (size)
        memcpy(list->calls, calls->data, size);
    replace(name, list);
    if (traits & LIST_IS_LIVELY && !atomic_exchange(&has_lively, true))
        routes_reset(CALL_MULTI_DRAW);
}

void lists_add_traits(GLuint name, uint32_t traits) {
    struct kept_list *list = map_get_pointer(&this_thread.context->group->lists, name);
    if (list)
        list->traits |= traits;
}

void lists_delete(GLuint first, int64_t count) {
    const struct map *lists = &this_thread.context->group->lists;
    if (count <= (int64_t)lists->capacity) {
        for (int64_t i = 0; i < count; i++)
            replace(first + (uint64_t)i, NULL);
        return;
    }
    for (size_t slot = 0; slot < lists->capacity; slot++) {
        while (slot < lists->capacity && lists->entries[slot].value &&
               lists->entries[slot].key - first < (uint64_t)count)
            replace(lists->entries[slot].key, NULL);
    }
}

void lists_forget_context(struct context *context) {
    close_list(context);
    if (context->block)
        bytes_finish(&context->block->writer.data);
    free(context->block);
}

void lists_forget_group(struct share_group *group) {
    for (struct map_entry *entry = NULL; (entry = map_next(&group->lists, entry));)
        free_list((void *)(uintptr_t)entry->value);
    budget_finish_map(BUDGET_LISTS, &group->lists);
}

size_t lists_name_size(GLenum type) {
    if (type >= GL_2_BYTES && type <= GL_4_BYTES)
        return type - GL_2_BYTES + 2;
    return type >= GL_BYTE && type <= GL_FLOAT
               ? vertex_attribute_size(&(struct vertex_attribute){.size = 1, .type = type})
               : 0;
}

static GLuint name_at(GLenum type, const uint8_t *at) {
    double values[4];
    GLuint name = 0;
    if (type < GL_2_BYTES) {
        vertex_decode(&(struct vertex_attribute){.size = 1, .type = type}, at, values);
        return values[0] >= INT32_MIN && values[0] <= UINT32_MAX ? (GLuint)(int64_t)values[0] : 0;
    }
    for (size_t i = 0; i < lists_name_size(type); i++)
        name = name << 8 | at[i];
    return name;
}

static void follow_base(struct list_walk *walk, const struct call *call) {
    enum call_id id = call->info->canonical;
    int room = (int)COUNT_OF(walk->attributes);
    if (id == CALL_glListBase) {
        walk->base = (GLuint)call->args[0].u;
    } else if (id == CALL_glPushAttrib && walk->pushed++ < room) {
        walk->attributes[walk->pushed - 1].has_base = call->args[0].u & GL_LIST_BIT;
        walk->attributes[walk->pushed - 1].base = walk->base;
    } else if (id == CALL_glPopAttrib && walk->pushed && --walk->pushed < room &&
               walk->attributes[walk->pushed].has_base) {
        walk->base = walk->attributes[walk->pushed].base;
    }
}

static void walk_list(struct list_walk *walk, GLuint name) {
    const struct kept_list *list = lists_find(name);
    struct unpacked_call item;
    if (!list || (walk->wanted && !(list->traits & walk->wanted)) ||
        list->traits & walk->unwanted || walk->depth >= this_thread.context->max_list_depth) {
        if (walk->miss && walk->depth)
            walk->miss(walk, name);
        return;
    }
    if (walk->enter) {
        walk->enter(walk, name);
        list = lists_find(name);
    }
    GLuint outer = walk->name;
    walk->name = name;
    walk->depth++;
    for (struct cursor in = {list ? list->calls : NULL, list ? list->calls + list->size : NULL,
                             !list};
         lists_take(&in, &item);)
        lists_walk(walk, &item.call);
    walk->depth--;
    walk->name = outer;
    if (walk->leave)
        walk->leave(walk);
}

void lists_walk(struct list_walk *walk, const struct call *call) {
    const union value *args = call->args;
    struct context *context = this_thread.context;
    /* The least that the specification allows, for a context that only calls others' lists. */
    if (!context->max_list_depth)
        context->max_list_depth = context->is_in_block ? 64 : gl_integer(GL_MAX_LIST_NESTING);
    if (call->info->id == CALL_glCallList) {
        walk_list(walk, (GLuint)args[0].u);
    } else if (call->info->id == CALL_glCallLists) {
        size_t size = args[2].p ? lists_name_size((GLenum)args[1].u) : 0;
        GLuint base = walk->base;
        if (!args[0].i && walk->miss && walk->depth)
            walk->miss(walk, 0);
        for (int64_t i = 0; size && i < args[0].i; i++)
            walk_list(walk,
                      base + name_at((GLenum)args[1].u, (uint8_t *)args[2].p + (size_t)i * size));
    } else {
        follow_base(walk, call);
        walk->visit(walk, (struct call *)call);
    }
}
