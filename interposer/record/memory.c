#include "interposer/record/memory.h"
#include "core/gl/draw_input.h"
#include "emit.h"
#include "interposer/outside/outside.h"
#include "interposer/common/quiet.h"
#include "interposer/save/maps.h"
#include "interposer/save/program_reaches.h"
#include "interposer/save/unsaved.h"
#include "interposer/common/stream.h"
#include <errno.h>
#include <sys/uio.h>
#include <unistd.h>

static bool drew_client_arrays;

/* The kernel reads a byte of each page, and tells of a fault where jgfx would crash. */
bool memory_is_readable(const void *start, size_t size) {
    enum {
        PAGE = 4096,
        BATCH = 256
    };
    struct iovec pages[BATCH];
    uint8_t sink[BATCH];
    uintptr_t at = (uintptr_t)start, end = at + size;
    int kept_errno = errno;
    bool is_readable = end >= at;
    while (is_readable && at < end) {
        size_t count = 0;
        for (; count < BATCH && at < end; at = (at | (PAGE - 1)) + 1)
            pages[count++] = (struct iovec){(void *)at, 1};
        ssize_t read = process_vm_readv(getpid(), &(struct iovec){sink, count}, 1, pages, count, 0);
        is_readable = read == (ssize_t)count || (read < 0 && errno != EFAULT);
    }
    errno = kept_errno;
    return is_readable;
}

static void record_client_arrays(const struct call *call) {
    uint64_t attributes = gl_integer(GL_VERTEX_ARRAY_BINDING) ? 0 : vertex_client_attributes();
    /* Nothing tells which arrays fixed function reads. */
    bool may_be_stale = profile_has_fixed_function(this_thread.context->kind.profile);
    struct draw_extent extent;
    drew_client_arrays = attributes;
    if (!attributes)
        return;
    quiet_begin();
    attributes &= vertex_consumed_attributes();
    bool is_known = draw_extent_of(call, &extent);
    EACH_ARRAY (index, is_known && !extent.is_empty ? attributes : 0) {
        struct vertex_attribute attribute = vertex_attribute_get(index);
        size_t offset, size;
        if (!attribute.pointer || !is_known)
            continue;
        is_known = draw_extent_bytes(&extent, &attribute, &offset, &size);
        if (is_known && (!may_be_stale ||
                         memory_is_readable((const uint8_t *)attribute.pointer + offset, size)))
            emit_jgfxClientArray(index, (GLintptr)offset, (GLsizeiptr)size,
                                 (const uint8_t *)attribute.pointer + offset);
    }
    if (!is_known)
        stream_notice(NOTICE_CONTENTS_LOST, "a client array");
    quiet_end();
}

struct call *memory_resolve_indirect(struct call *call, struct call *direct) {
    struct draw_command command;
    int last = call->info->arg_count - 1;
    if (!(call->info->flags & CALL_DRAW) || call->info->args[last].shape != SHAPE_OFFSET ||
        this_thread.context->kind.profile != PROFILE_COMPATIBILITY)
        return call;
    quiet_begin();
    bool is_in_buffer = gl_integer(GL_DRAW_INDIRECT_BUFFER_BINDING);
    bool is_known = is_in_buffer ? vertex_client_attributes() && draw_command_read(call, &command)
                                 : memory_is_readable(call->args[last].p, 4 * sizeof(GLuint)) &&
                                       draw_command_read_from(call, call->args[last].p, &command);
    quiet_end();
    if (!is_known)
        return call;
    const union value mode = {command.mode}, count = {.i = (GLsizei)command.count},
                      instances = {.i = (GLsizei)command.instances},
                      base = {.i = command.base_instance};
    enum call_id id = command.index_type ? CALL_glDrawElementsInstancedBaseVertexBaseInstance
                                         : CALL_glDrawArraysInstancedBaseInstance;
    *direct = command.index_type
                  ? (struct call){&call_table[id], .args = {mode,
                                                            count,
                                                            {command.index_type},
                                                            command.indices,
                                                            instances,
                                                            {.i = command.base_vertex},
                                                            base}}
                  : (struct call){&call_table[id],
                                  .args = {mode, {.i = command.first}, count, instances, base}};
    return direct;
}

bool memory_is_all_in_sight(void) {
    const struct context *context = this_thread.context;
    return !drew_client_arrays && !context->group->mappings.count &&
           !context->group->outside.count && !context->feedbacks.count && !unsaved_may_be_sampled();
}

void memory_before_single_draw(struct call *call) {
    outside_before_call(call);
    if (call->info->flags & CALL_DRAW && call_reaches_bound(call->info, KIND_BIT(VERTEX_ARRAY)))
        record_client_arrays(call);
}

void memory_before_call(struct call *call) {
    unsaved_before_call(call);
    memory_before_single_draw(call);
    maps_before_call(call);
}

void memory_after_call(const struct call *call) {
    outside_after_call(call);
    maps_after_call(call);
    unsaved_after_call(call);
    program_reaches_follow(call);
}
