/* What a program can reach through its uniforms and blocks. Asking GL for the list takes longer
 * than a draw, so it is kept until the next link. Callers are inside quiet_begin. */
#pragma once
#include "core/gl/program_interface.h"

enum block_kind {
    BLOCK_UNIFORM,
    BLOCK_STORAGE,
    BLOCK_COUNTERS,
    BLOCK_KIND_COUNT
};

struct program_reach {
    GLint block_counts[BLOCK_KIND_COUNT];
    uint64_t read_only_blocks; /* a bit for each storage block that is surely only read */
    size_t texture_count;
    struct texture_uniform {
        GLint location;
        const struct uniform_type *type; /* a sampler's or an image's */
    } textures[];
};

/* NULL if that cannot be told. It lasts until the next call of either function. */
const struct program_reach *program_reach_get(GLuint program);
/* After each call that succeeded. */
void program_reaches_follow(const struct call *call);
