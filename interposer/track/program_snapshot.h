/* What a linked program takes and holds: its attributes, uniforms and blocks, with their values. */
#pragma once
#include "core/gl/block_member.h"
#include "core/base/bytes.h"
#include "core/gl/program_interface.h"

struct snapshot_entry {
    GLenum interface, type;
    GLint slot;
    _Alignas(GLdouble)
        GLuint values[UNIFORM_MAX_WORDS]; /* a uniform's components, or a block's binding */
    size_t name;                          /* the offset in `names` */
};

struct snapshot_member {
    GLenum interface;
    struct block_member layout;
    size_t name;
};

struct program_snapshot {
    struct bytes entries, members, names;
};

/* Attributes and outputs come first, then uniforms, then blocks and subroutines. */
void program_snapshot_take(struct program_snapshot *snapshot, GLuint program);
void program_snapshot_finish(struct program_snapshot *snapshot);
