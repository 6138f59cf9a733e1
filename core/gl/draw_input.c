#include "core/gl/draw_input.h"
#include "core/gl/buffer.h"
#include "core/api/call_size.h"

int64_t buffer_size(GLuint buffer) {
    GLuint previous = (GLuint)gl_integer(GL_COPY_READ_BUFFER_BINDING);
    if (!gl.IsBuffer(buffer))
        return -1;
    gl.BindBuffer(GL_COPY_READ_BUFFER, buffer);
    int64_t size = gl_buffer_parameter(GL_COPY_READ_BUFFER, GL_BUFFER_SIZE);
    gl.BindBuffer(GL_COPY_READ_BUFFER, previous);
    return size;
}

bool buffer_peek(GLenum target, int64_t offset, int64_t size, struct bytes *data) {
    gl.MemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    const void *mapped = gl.MapBufferRange(target, offset, size, GL_MAP_READ_BIT);
    if (!mapped)
        return buffer_read(target, offset, (size_t)size, data);
    bytes_resize(data, 0);
    bytes_append(data, mapped, (size_t)size);
    gl.UnmapBuffer(target);
    return !data->failed;
}

static size_t indirect_size(const struct draw_command *command) {
    return command->index_type ? 20 : 16;
}

static void take_indirect(const void *stored, struct draw_command *command) {
    GLuint words[5] = {0};
    memcpy(words, stored, indirect_size(command));
    command->count = words[0];
    command->instances = words[1];
    command->base_instance = words[command->index_type ? 4 : 3];
    if (command->index_type) {
        command->indices.u = words[2] * index_type_size(command->index_type);
        command->base_vertex = (GLint)words[3];
    } else {
        command->first = (GLint)words[2];
    }
}

/* False if it has indices that are in no buffer. */
static bool take_arguments(const struct call *call, struct draw_command *command) {
    *command = (struct draw_command){
        .mode = (GLenum)call->args[0].u,
        .index_type = (GLenum)call_named_integer(call, "type", 0),
        .count = (GLint)call_named_integer(call, "count", -1),
        .instances = (GLint)call_named_integer(call, "instancecount", 1),
        .first = (GLint)call_named_integer(call, "first", 0),
        .base_vertex = (GLint)call_named_integer(call, "basevertex", 0),
        .base_instance = (GLuint)call_named_integer(call, "baseinstance", 0),
        .indices.i = call_named_integer(call, "indices", 0),
    };
    if (command->index_type)
        command->index_buffer = (GLuint)gl_integer(GL_ELEMENT_ARRAY_BUFFER_BINDING);
    return !command->index_type || command->index_buffer;
}

bool draw_command_read(const struct call *call, struct draw_command *command) {
    struct bytes stored = {0};
    bool has_indices = take_arguments(call, command);
    if (call_arg_index(call->info, "indirect") < 0)
        return true;
    bool was_read =
        has_indices && buffer_peek(GL_DRAW_INDIRECT_BUFFER, call_named_integer(call, "indirect", 0),
                                   (int64_t)indirect_size(command), &stored);
    if (was_read)
        take_indirect(stored.data, command);
    bytes_finish(&stored);
    return was_read;
}

bool draw_command_read_from(const struct call *call, const void *words,
                            struct draw_command *command) {
    bool is_whole = take_arguments(call, command) && words;
    if (is_whole)
        take_indirect(words, command);
    return is_whole;
}

int64_t draw_restart_index(const struct draw_command *command) {
    return command->index_type ? vertex_restart_index(command->index_type) : -1;
}

struct vertex_stream vertex_stream_get(GLuint location) {
    struct vertex_input input = vertex_input_get(location);
    struct vertex_binding binding = vertex_binding_get(input.binding);
    struct vertex_stream stream = {input.format, .stride = binding.stride,
                                   .binding = input.binding};
    /* No buffer is this large, and sums stay in range. */
    if (stream.format.buffer)
        stream.offset = (binding.offset & (INT64_MAX >> 8)) + input.relative_offset;
    stream.size = (int64_t)vertex_attribute_size(&stream.format);
    return stream;
}
