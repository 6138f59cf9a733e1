/* The part of a buffer or a texture that a call reaches, from the current context's state. */
#pragma once
#include "replay/analysis/findings/audit.h"
#include "replay/redraw/accesses.h"

#define EVERY_LAYER (-1)

struct region {
    enum object_kind kind;
    GLuint name;
    int64_t start, end; /* a buffer's bytes, or a texture's levels */
    int64_t layer;
};

/* A size of 0 reaches to the buffer's end. */
struct region region_of_bytes(GLuint buffer, int64_t start, int64_t size);
struct region region_whole(enum object_kind kind, GLuint name);
struct region region_accessed(const struct access *access);
struct region region_sampled(const struct use *use);
/* `target` is the framebuffer's. */
struct region region_attached(const struct use *use, GLenum target);
struct region region_of_vertices(const struct use *use, const struct audited_draw *draw);
struct region region_of_indices(const struct use *use, const struct call *call);
/* For an effect of a recorded call on an object's contents. */
struct region region_named(struct audit *audit, const struct effect *effect);

bool regions_overlap(const struct region *a, const struct region *b);
bool region_covers(const struct region *outer, const struct region *inner);
