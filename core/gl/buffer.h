/* Reads buffers and their indexed bindings. */
#pragma once
#include "core/base/bytes.h"
#include "core/api/gl.h"

/* Reads from the buffer bound to `target`, whatever its storage flags, and also while it is
 * mapped persistently. Leaves every binding as it was. */
bool buffer_read(GLenum target, GLint64 offset, size_t size, struct bytes *data);

struct buffer_state {
    GLint64 size, map_offset, map_length;
    GLenum usage;
    bool is_immutable, is_mapped;
    GLbitfield storage_flags, access;
};

/* Of the buffer that is bound to `target`. */
struct buffer_state buffer_state_get(GLenum target);

#define BUFFER_TARGET_COUNT 14
/* Those whose binding is the context's own, so all but GL_ELEMENT_ARRAY_BUFFER. */
extern const GLenum buffer_targets[BUFFER_TARGET_COUNT];

/* Deletes a buffer that jgfx made in a program's context. */
void buffer_delete_own(GLuint name);

struct indexed_target {
    GLenum target, start, size, limit;
};

#define INDEXED_TARGET_COUNT 4
/* Transform feedback, whose bindings belong to the feedback object, is the last. */
extern const struct indexed_target indexed_targets[INDEXED_TARGET_COUNT];

struct indexed_buffer {
    GLuint name;
    GLint64 start, size; /* a size of 0 is the whole buffer */
};

struct indexed_buffer indexed_buffer_get(GLenum target, GLuint index);
void indexed_buffer_bind(GLenum target, GLuint index, struct indexed_buffer binding);
/* The same, but leaves the target's plain binding as it was. */
void indexed_buffer_bind_alone(GLenum target, GLuint index, struct indexed_buffer binding);
