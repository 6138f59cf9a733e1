#include "interposer/record/memory.h"
#include "core/gl/vertex_input.h"
#include "emit.h"
#include "interposer/outside/outside.h"
#include "interposer/common/quiet.h"
#include "interposer/save/maps.h"
#include "interposer/common/stream.h"

static bool drew_client_arrays;

static void record_client_arrays(const struct call *call) {
    uint32_t attributes = gl_integer(GL_VERTEX_ARRAY_BINDING) ? 0 : vertex_client_attributes();
    struct draw_extent extent;
    drew_client_arrays = attributes;
    if (!attributes)
        return;
    quiet_begin();
    attributes &= vertex_consumed_attributes();
    bool is_known = draw_extent_of(call, &extent);
    for (GLuint index = 0; index < MAX_VERTEX_ATTRIBUTES && is_known && !extent.is_empty; index++) {
        struct vertex_attribute attribute = {0};
        size_t offset, size;
        if (attributes >> index & 1)
            attribute = vertex_attribute_get(index);
        if (!attribute.pointer)
            continue;
        is_known = draw_extent_bytes(&extent, &attribute, &offset, &size);
        if (is_known)
            emit_jgfxClientArray(index, (GLintptr)offset, (GLsizeiptr)size,
                                 (const uint8_t *)attribute.pointer + offset);
    }
    if (!is_known)
        stream_notice(NOTICE_CONTENTS_LOST, "a client array");
    quiet_end();
}

bool memory_is_all_in_sight(void) {
    const struct context *context = this_thread.context;
    return !drew_client_arrays && !context->group->mappings.count &&
           !context->group->outside.count && !context->feedbacks.count;
}

void memory_before_call(struct call *call) {
    outside_before_call(call);
    if (call->info->flags & CALL_DRAW)
        record_client_arrays(call);
    maps_before_call(call);
}

void memory_after_call(const struct call *call) {
    outside_after_call(call);
    maps_after_call(call);
}
