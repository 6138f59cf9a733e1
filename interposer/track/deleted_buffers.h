/* Follows buffers that may outlive their names, in a vertex array that was not bound. */
#pragma once
#include "core/base/bytes.h"
#include "interposer/track/tracker.h"

struct deleted_buffer {
    GLint64 size;
    uint64_t deletion; /* the group's count of deletions, this one included */
    uint32_t holder;   /* the context whose default array holds a deleted buffer of this name */
    bool is_reserved; /* jgfx has taken the name, so that no new buffer is confused with that one */
    bool is_kept;     /* that context's keeper has the very buffer that its default array holds */
};

/* Before the buffers are deleted. */
void deleted_buffers_add(const GLuint *names, int64_t count);
/* Just after. */
void deleted_buffers_reserve_names(const GLuint *names, int64_t count);
/* GL has just given out the name. */
void deleted_buffers_note_name(GLuint name);
/* Of one that the current context's default array holds. False if it was not kept. */
bool deleted_buffers_read(GLuint name, size_t size, struct bytes *contents);
void deleted_buffers_forget_context(struct context *context);
