/* Keeps what went into each compile and link: the program may change or delete it afterwards. */
#pragma once
#include "core/base/bytes.h"
#include "interposer/track/program_snapshot.h"
#include "interposer/track/tracker.h"

#define MAX_STAGES 6

/* Shared by the shaders that were compiled from it, and the links that used those. */
struct source {
    uint64_t hash; /* 0 for one that is not kept */
    uint32_t users;
    GLenum stage;
    GLint size;
    char text[];
};

struct link {
    struct source *sources[MAX_STAGES];
    int source_count;
    bool is_separable;
    GLenum binary_format; /* nonzero if it came from glProgramBinary */
    struct bytes binary;
    struct program_snapshot
        snapshot; /* only in `last_good`, which GL can no longer be asked about */
};

/* A glBindAttribLocation or glBindFragDataLocation*, which lasts until the name is bound again. */
struct name_binding {
    struct name_binding *next;
    bool is_output, is_linked;
    GLuint location, index;
    char name[];
};

struct tracked_program {
    struct link latest;
    struct link last_good; /* a program in use goes on running this after a link that fails */
    struct name_binding *bindings; /* oldest first */
    struct bytes varyings;         /* for the next link, joined as in a record */
    GLenum varying_mode;
    bool wants_separable;
    size_t counted_size; /* against the budget */
};

/* The shader's source as it is now, with one user; NULL if it has none. */
struct source *source_create(GLuint shader);
void source_release(struct source *source);
void programs_finish(struct share_group *group);
