#include "core/gl/buffer.h"
#include <string.h>

const struct indexed_target indexed_targets[INDEXED_TARGET_COUNT] = {
    {GL_UNIFORM_BUFFER, GL_UNIFORM_BUFFER_START, GL_UNIFORM_BUFFER_SIZE,
     GL_MAX_UNIFORM_BUFFER_BINDINGS},
    {GL_SHADER_STORAGE_BUFFER, GL_SHADER_STORAGE_BUFFER_START, GL_SHADER_STORAGE_BUFFER_SIZE,
     GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS},
    {GL_ATOMIC_COUNTER_BUFFER, GL_ATOMIC_COUNTER_BUFFER_START, GL_ATOMIC_COUNTER_BUFFER_SIZE,
     GL_MAX_ATOMIC_COUNTER_BUFFER_BINDINGS},
    {GL_TRANSFORM_FEEDBACK_BUFFER, GL_TRANSFORM_FEEDBACK_BUFFER_START,
     GL_TRANSFORM_FEEDBACK_BUFFER_SIZE, GL_MAX_TRANSFORM_FEEDBACK_SEPARATE_ATTRIBS},
};

const GLenum buffer_targets[BUFFER_TARGET_COUNT] = {
    GL_ARRAY_BUFFER,          GL_UNIFORM_BUFFER,           GL_PIXEL_UNPACK_BUFFER,
    GL_PIXEL_PACK_BUFFER,     GL_COPY_READ_BUFFER,         GL_COPY_WRITE_BUFFER,
    GL_SHADER_STORAGE_BUFFER, GL_ATOMIC_COUNTER_BUFFER,    GL_TRANSFORM_FEEDBACK_BUFFER,
    GL_DRAW_INDIRECT_BUFFER,  GL_DISPATCH_INDIRECT_BUFFER, GL_TEXTURE_BUFFER,
    GL_QUERY_BUFFER,          GL_PARAMETER_BUFFER,
};

struct buffer_state buffer_state_get(GLenum target) {
    struct buffer_state state = {
        .size = gl_buffer_parameter(target, GL_BUFFER_SIZE),
        .map_offset = gl_buffer_parameter(target, GL_BUFFER_MAP_OFFSET),
        .map_length = gl_buffer_parameter(target, GL_BUFFER_MAP_LENGTH),
        .usage = (GLenum)gl_buffer_parameter(target, GL_BUFFER_USAGE),
        .is_immutable = gl_buffer_parameter(target, GL_BUFFER_IMMUTABLE_STORAGE_EXT),
        .is_mapped = gl_buffer_parameter(target, GL_BUFFER_MAPPED),
        .storage_flags = (GLbitfield)gl_buffer_parameter(target, GL_BUFFER_STORAGE_FLAGS_EXT),
        .access = (GLbitfield)gl_buffer_parameter(target, GL_BUFFER_ACCESS_FLAGS),
    };
    gl_take_error();
    return state;
}

/* The name may be that of a deleted buffer; see QUIRK_DELETES_BY_NAME. */
void buffer_delete_own(GLuint name) {
    GLuint vertex_array = (GLuint)gl_integer(GL_VERTEX_ARRAY_BINDING);
    if (vertex_array)
        gl.BindVertexArray(0);
    gl.DeleteBuffers(1, &name);
    if (vertex_array)
        gl.BindVertexArray(vertex_array);
}

bool buffer_read(GLenum target, GLint64 offset, size_t size, struct bytes *data) {
    if (!bytes_resize(data, size) || !size)
        return !data->failed;
    GLenum staging = target == GL_COPY_WRITE_BUFFER ? GL_COPY_READ_BUFFER : GL_COPY_WRITE_BUFFER;
    GLuint previous = (GLuint)gl_integer(gl_buffer_binding(staging)), copy;
    gl.MemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    gl_take_error();
    gl.GenBuffers(1, &copy);
    gl.BindBuffer(staging, copy);
    gl.BufferData(staging, (GLsizeiptr)size, NULL, GL_STREAM_READ);
    gl.CopyBufferSubData(target, staging, offset, 0, (GLsizeiptr)size);
    const void *mapped =
        gl_take_error() ? NULL : gl.MapBufferRange(staging, 0, (GLsizeiptr)size, GL_MAP_READ_BIT);
    if (mapped)
        memcpy(data->data, mapped, size);
    bool was_read = mapped && gl.UnmapBuffer(staging);
    buffer_delete_own(copy);
    gl.BindBuffer(staging, previous);
    gl_take_error();
    return was_read;
}

struct indexed_buffer indexed_buffer_get(GLenum target, GLuint index) {
    struct indexed_buffer binding = {
        .name = (GLuint)gl_indexed_integer(gl_buffer_binding(target), index)};
    for (size_t i = 0; binding.name && i < INDEXED_TARGET_COUNT; i++) {
        if (indexed_targets[i].target == target) {
            binding.start = gl_indexed_integer64(indexed_targets[i].start, index);
            binding.size = gl_indexed_integer64(indexed_targets[i].size, index);
        }
    }
    return binding;
}

void indexed_buffer_bind(GLenum target, GLuint index, struct indexed_buffer binding) {
    if (binding.size > 0)
        gl.BindBufferRange(target, index, binding.name, binding.start, binding.size);
    else
        gl.BindBufferBase(target, index, binding.name);
}

void indexed_buffer_bind_alone(GLenum target, GLuint index, struct indexed_buffer binding) {
    GLuint general = (GLuint)gl_integer(gl_buffer_binding(target));
    indexed_buffer_bind(target, index, binding);
    gl.BindBuffer(target, general);
}
