/* What a draw asks for, and where its attributes lie. These need the draw's context. */
#pragma once
#include "core/base/bytes.h"
#include "core/gl/vertex_input.h"

struct draw_command {
    GLenum mode, index_type; /* the type is 0 for a draw without indices */
    int64_t count, instances, first, base_vertex, base_instance;
    GLuint index_buffer; /* 0 for indices in the program's memory */
    union value indices; /* an offset in that buffer, or else their address */
};

/* From the call's arguments, or an indirect draw's buffer. False if that cannot be read. */
bool draw_command_read(const struct call *call, struct draw_command *command);
/* For an indirect draw whose command is at `words`, in memory. False if GL would refuse it. */
bool draw_command_read_from(const struct call *call, const void *words,
                            struct draw_command *command);
/* The index that restarts a primitive, or -1. */
int64_t draw_restart_index(const struct draw_command *command);

struct vertex_stream {
    struct vertex_attribute format;
    int64_t offset, stride, size; /* the offset is 0 without a buffer */
    GLuint binding;
};

struct vertex_stream vertex_stream_get(GLuint location);

/* -1 for a buffer that cannot be asked about. */
int64_t buffer_size(GLuint buffer);
/* As buffer_read, but where it can by a plain map, which does not wait for earlier draws. */
bool buffer_peek(GLenum target, int64_t offset, int64_t size, struct bytes *data);
/* Sets the first and the last vertex that these indices name, and whether they name none. */
void draw_extent_scan(const void *indices, size_t count, GLenum type, struct draw_extent *extent);
