/* Follows names, texture views and open debug groups. */
#pragma once
#include "core/gl/image.h"
#include "interposer/track/tracker.h"

struct texture_view {
    GLuint origin;       /* the texture that owns the storage, or 0 once that is deleted */
    uint32_t storage_id; /* equal for views of the same storage */
    struct image storage;
    GLint storage_levels;
};
