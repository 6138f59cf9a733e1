#include "interposer/track/query_excess.h"
#include "core/gl/queries.h"
#include "interposer/common/routes.h"

static _Atomic size_t query_count;

bool query_excess_exists(void) {
    return query_count;
}

static void set_excess(GLuint query, uint64_t points) {
    struct map *excess = &this_thread.context->query_excess;
    query_count -= excess->count;
    budget_put(BUDGET_OBJECTS, excess, query, points);
    query_count += excess->count;
}

void query_excess_forget(struct context *context) {
    query_count -= context->query_excess.count;
    budget_finish_map(BUDGET_OBJECTS, &context->query_excess);
}

/* Deleted queries are not followed, so they go here, each time that the map would grow. */
static void sweep(struct map *excess) {
    for (size_t slot = 0; slot < excess->capacity; slot++) {
        while (slot < excess->capacity && excess->entries[slot].value &&
               !gl.IsQuery((GLuint)excess->entries[slot].key))
            set_excess((GLuint)excess->entries[slot].key, 0);
    }
}

void query_excess_add(GLuint points) {
    static const GLenum targets[] = {GL_PRIMITIVES_GENERATED,
                                     GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN};
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        GLint query = 0;
        gl.GetQueryiv(targets[i], GL_CURRENT_QUERY, &query);
        if (query && map_growth(&this_thread.context->query_excess, (GLuint)query))
            sweep(&this_thread.context->query_excess);
        if (query)
            set_excess((GLuint)query,
                       map_get(&this_thread.context->query_excess, (GLuint)query) + points);
    }
}

static void after_begin(struct call *call) {
    set_excess((GLuint)call->args[call->info->arg_count - 1].u, 0);
}

static void after_get_result(struct call *call) {
    uint64_t excess = map_get(&this_thread.context->query_excess, call->args[0].u);
    if (call->args[1].u != GL_QUERY_RESULT || !call->args[2].p || query_destination_of(call).buffer)
        return;
    if (call->info->args[2].element_size == sizeof(GLuint))
        *(GLuint *)call->args[2].p -= (GLuint)excess;
    else
        *(GLuint64 *)call->args[2].p -= excess;
}

#define WHILE_NEEDED(call, function)                                                               \
    { CALL_##call, .after = (function), .needs_success = true, .is_needed = query_excess_exists }

const struct hook query_hooks[] = {
    WHILE_NEEDED(glBeginQuery, after_begin),
    WHILE_NEEDED(glBeginQueryIndexed, after_begin),
    WHILE_NEEDED(glGetQueryObjectuiv, after_get_result),
    WHILE_NEEDED(glGetQueryObjectivEXT, after_get_result),
    WHILE_NEEDED(glGetQueryObjecti64vEXT, after_get_result),
    WHILE_NEEDED(glGetQueryObjectui64vEXT, after_get_result),
    {0},
};
