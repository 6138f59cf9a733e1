#include "replay/redraw/storage.h"
#include "core/gl/buffer.h"
#include <stdlib.h>

static GLuint swap_binding(GLuint buffer) {
    GLuint bound = (GLuint)gl_integer(GL_COPY_READ_BUFFER_BINDING);
    gl.BindBuffer(GL_COPY_READ_BUFFER, buffer);
    return bound;
}

GLuint storage_create(const void *data, size_t size) {
    void *zeros = data ? NULL : calloc(size, 1);
    GLuint buffer = 0;
    if (!data && !zeros)
        return 0;
    gl.GenBuffers(1, &buffer);
    GLuint bound = swap_binding(buffer);
    gl.BufferData(GL_COPY_READ_BUFFER, (GLsizeiptr)size, data ? data : zeros, GL_STREAM_READ);
    swap_binding(bound);
    free(zeros);
    return buffer;
}

bool storage_take(GLuint buffer, size_t size, struct bytes *contents) {
    GLuint bound = swap_binding(buffer);
    bool was_read = buffer_read(GL_COPY_READ_BUFFER, 0, size, contents);
    swap_binding(bound);
    buffer_delete_own(buffer);
    return was_read;
}
