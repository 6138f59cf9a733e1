/* Follows names, texture views, and objects that outlive their names inside a container. */
#pragma once
#include "core/image.h"
#include "interposer/tracker.h"

struct texture_view {
    GLuint origin; /* the texture that owns the storage */
};

/* One attachment point of a framebuffer object. */
struct attachment {
    enum object_kind kind;
    GLuint name;
    /* Nonzero once the object is deleted, and equal for points that hold the same one. */
    uint32_t orphan_id;
    struct image image; /* as it was when deleted */
};

/* A vertex array that was not bound may still hold the buffer. */
struct deleted_buffer {
    GLint64 size;
    uint64_t deletion; /* the group's count of deletions, this one included */
};

static inline uint64_t attachment_key(GLuint framebuffer, GLenum point) {
    return (uint64_t)framebuffer << 32 | point;
}

void objects_mark_external(struct share_group *group, enum object_kind kind, GLuint name);
