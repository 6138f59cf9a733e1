/* Works out which vertices a draw reads, and finds indices past their buffer's end. */
#include "core/buffer.h"
#include "core/call_size.h"
#include "replay/findings/audit.h"
#include <string.h>

int64_t buffer_size(GLuint buffer) {
    GLuint previous = (GLuint)gl_integer(GL_COPY_READ_BUFFER_BINDING);
    if (!gl.IsBuffer(buffer))
        return -1;
    gl.BindBuffer(GL_COPY_READ_BUFFER, buffer);
    int64_t size = gl_buffer_parameter(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE);
    gl.BindBuffer(GL_COPY_READ_BUFFER, previous);
    return size;
}

/* A plain map does not wait for earlier draws, as buffer_read does. */
static const uint8_t *read_range(struct audit *audit, GLenum target, int64_t offset, int64_t size) {
    const void *mapped = gl.MapBufferRange(target, offset, size, GL_MAP_READ_BIT);
    if (!mapped)
        return buffer_read(target, offset, (size_t)size, &audit->scratch) ? audit->scratch.data
                                                                          : NULL;
    bytes_resize(&audit->scratch, 0);
    bytes_append(&audit->scratch, mapped, (size_t)size);
    gl.UnmapBuffer(target);
    return audit->scratch.failed ? NULL : audit->scratch.data;
}

static void scan_indices(struct audited_draw *draw, const uint8_t *indices, size_t size,
                         int64_t base) {
    int64_t restart = gl.IsEnabled(GL_PRIMITIVE_RESTART_FIXED_INDEX) ? (1LL << size * 8) - 1 : -1;
    int64_t least = INT64_MAX, most = -1;
    for (int64_t i = 0; i < draw->count; i++) {
        int64_t index = 0;
        memcpy(&index, indices + (size_t)i * size, size);
        least = index != restart && index < least ? index : least;
        most = index != restart && index > most ? index : most;
    }
    if ((draw->has_range = most >= 0)) {
        draw->first_vertex = least + base;
        draw->last_vertex = most + base;
    }
}

static void read_indices(struct audit *audit, struct audited_draw *draw, union value where,
                         int64_t base) {
    GLenum type = (GLenum)call_named_integer(draw->call, "type", 0);
    GLuint buffer = (GLuint)gl_integer(GL_ELEMENT_ARRAY_BUFFER_BINDING);
    int64_t size = (int64_t)index_type_size(type), needed = draw->count * size;
    int64_t held = buffer ? gl_buffer_parameter(GL_ELEMENT_ARRAY_BUFFER, GL_BUFFER_SIZE) : 0;
    if (buffer && (where.i < 0 || where.i > held - needed)) {
        report(
            audit,
            (struct report){FINDING_INDICES_PAST_END, OBJECT_BUFFER, buffer, .blame = audit->call},
            "the draw reads %lld indices of type %s (%lld bytes) from byte %lld of %s, which has "
            "only %lld bytes. Check the count, the type and the offset.",
            (long long)draw->count, phrase_enum(type).text, (long long)needed, (long long)where.i,
            phrase_object(audit, OBJECT_BUFFER, buffer).text, (long long)held);
        return;
    }
    if (!size || (!buffer && call_arg_index(draw->call->info, "indices") < 0))
        return;
    const uint8_t *indices =
        buffer ? read_range(audit, GL_ELEMENT_ARRAY_BUFFER, where.i, needed) : where.p;
    if (indices)
        scan_indices(draw, indices, (size_t)size, base);
}

static void before_draw(struct audit *audit, struct audited_draw *draw) {
    const struct call *call = draw->call;
    bool is_indexed = call_arg_index(call->info, "type") >= 0;
    union value first = {.i = call_named_integer(call, is_indexed ? "indices" : "first", 0)};
    int64_t base = call_named_integer(call, "basevertex", 0);
    draw->count = (GLint)call_named_integer(call, "count", -1);
    draw->instances = (GLint)call_named_integer(call, "instancecount", 1);
    draw->base_instance = (GLuint)call_named_integer(call, "baseinstance", 0);
    if (call_arg_index(call->info, "indirect") >= 0) {
        GLuint command[4];
        const uint8_t *stored = read_range(audit, GL_DRAW_INDIRECT_BUFFER,
                                           call_named_integer(call, "indirect", 0), sizeof command);
        if (!stored)
            return;
        memcpy(command, stored, sizeof command);
        draw->count = command[0];
        draw->instances = command[1];
        first.u = command[2] * (is_indexed ? index_type_size((GLenum)call->args[1].u) : 1);
        base = (GLint)command[3];
    }
    if (draw->count <= 0 || draw->instances <= 0 || audit->is_explaining || !audit->is_wanted)
        return;
    if (is_indexed) {
        read_indices(audit, draw, first, (GLint)base);
        return;
    }
    draw->has_range = true;
    draw->first_vertex = (GLint)first.i;
    draw->last_vertex = draw->first_vertex + draw->count - 1;
}

const struct family vertex_range_family = {.before_draw = before_draw, .walks_twice = true};
