/* Follows names, texture views, and objects that outlive their names inside a container. */
#pragma once
#include "core/image.h"
#include "interposer/tracker.h"

struct texture_view {
    GLuint origin;       /* the texture that owns the storage, or 0 once that is deleted */
    uint32_t storage_id; /* equal for views of the same storage */
    struct image storage;
    GLint storage_levels;
};

/* One attachment point of a framebuffer object. */
struct attachment {
    enum object_kind kind;
    GLuint name;
    GLint layer; /* Mesa reports 0 for cube map arrays and multisample arrays */
    /* Nonzero once the object is deleted, and equal for points that hold the same one. */
    uint32_t orphan_id;
    struct image image; /* as it was when deleted */
};

/* A vertex array that was not bound may still hold the buffer. */
struct deleted_buffer {
    GLint64 size;
    uint64_t deletion; /* the group's count of deletions, this one included */
    /* Only if the default array holds it, since a buffer cannot be read through that array. */
    bool has_contents;
    uint8_t contents[];
};

static inline uint64_t attachment_key(GLuint framebuffer, GLenum point) {
    return (uint64_t)framebuffer << 32 | point;
}

void objects_mark_external(struct share_group *group, enum object_kind kind, GLuint name);
