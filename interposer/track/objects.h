/* Follows names, texture views, and buffers that may outlive their names in a vertex array. */
#pragma once
#include "core/gl/image.h"
#include "interposer/track/tracker.h"

struct texture_view {
    GLuint origin;       /* the texture that owns the storage, or 0 once that is deleted */
    uint32_t storage_id; /* equal for views of the same storage */
    struct image storage;
    GLint storage_levels;
};

/* A vertex array that was not bound may still hold the buffer. */
struct deleted_buffer {
    GLint64 size;
    uint64_t deletion; /* the group's count of deletions, this one included */
    /* Only if the default array holds it, since a buffer cannot be read through that array. */
    bool has_contents;
    uint8_t contents[];
};
