/* Keeps what went into each compile and link: the program may change or delete it afterwards. */
#pragma once
#include "core/base/bytes.h"
#include "interposer/common/routes.h"
#include "interposer/track/program_snapshot.h"
#include "interposer/track/tracker.h"

/* In one program. Desktop OpenGL takes several for a stage. */
#define MAX_SHADERS 64

/* Shared by the shaders that were compiled from it, and the links that used those. */
struct source {
    uint64_t hash; /* 0 for one that is not kept */
    uint32_t users;
    GLenum stage;
    bool is_spirv;
    uint32_t string_count;   /* the changes to named strings before it, if it may include one */
    uint32_t constant_count; /* of SPIR-V's specialization */
    GLint size;
    /* What follows the text. For GLSL that is, after a NUL, the paths to include from, joined as in
     * a record. For SPIR-V it is the constants' indices, their values and the entry point. */
    uint32_t tail_size;
    char text[];
};

struct link {
    struct source *sources[MAX_SHADERS];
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
/* Notes what a shader was compiled from, and takes over the use of it. Takes NULL. */
void source_keep_for(uint64_t shader, struct source *source);
void programs_finish(struct share_group *group);

extern const struct hook desktop_shader_hooks[];
