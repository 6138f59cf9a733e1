#include "replay/player/buffer_write.h"
#include <stdint.h>
#include <string.h>

bool buffer_write_copy(GLintptr offset, const void *data, size_t size) {
    GLuint previous = (GLuint)gl_integer(GL_COPY_READ_BUFFER_BINDING), staging;
    gl.MemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    gl_take_error();
    gl.GenBuffers(1, &staging);
    gl.BindBuffer(GL_COPY_READ_BUFFER, staging);
    gl.BufferData(GL_COPY_READ_BUFFER, (GLsizeiptr)size, data, GL_STREAM_COPY);
    gl.CopyBufferSubData(GL_COPY_READ_BUFFER, GL_COPY_WRITE_BUFFER, 0, offset, (GLsizeiptr)size);
    gl.DeleteBuffers(1, &staging);
    gl.BindBuffer(GL_COPY_READ_BUFFER, previous);
    return !gl_take_error();
}

bool buffer_write_mapped(GLintptr offset, const void *data, size_t size,
                         bool *has_unfinished_work) {
    const GLenum target = GL_COPY_WRITE_BUFFER;
    GLint64 start = gl_buffer_parameter(target, GL_BUFFER_MAP_OFFSET),
            length = gl_buffer_parameter(target, GL_BUFFER_MAP_LENGTH);
    GLint64 access = gl_buffer_parameter(target, GL_BUFFER_ACCESS_FLAGS);
    void *pointer = NULL;
    gl.GetBufferPointerv(target, GL_BUFFER_MAP_POINTER, &pointer);
    if (!pointer || !(access & GL_MAP_WRITE_BIT) || offset < start || offset - start > length ||
        (GLint64)size > length - (offset - start))
        return false;
    /* The program knew, by fences or by luck, that the GPU had done with these bytes. */
    if (access & (GL_MAP_PERSISTENT_BIT_EXT | GL_MAP_UNSYNCHRONIZED_BIT) && *has_unfinished_work) {
        gl.Finish();
        *has_unfinished_work = false;
    }
    memcpy((uint8_t *)pointer + (offset - start), data, size);
    /* A capture holds these bytes where they are read, which is after the program's own flush. */
    if (access & GL_MAP_PERSISTENT_BIT_EXT && !(access & GL_MAP_COHERENT_BIT_EXT)) {
        if (access & GL_MAP_FLUSH_EXPLICIT_BIT)
            gl.FlushMappedBufferRange(target, offset - start, (GLsizeiptr)size);
        else
            gl.MemoryBarrier(GL_CLIENT_MAPPED_BUFFER_BARRIER_BIT_EXT);
    }
    return true;
}
