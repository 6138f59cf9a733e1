/* Walks what a linked program takes: uniforms, blocks and attributes. */
#pragma once
#include "core/api/call.h"

/* GLSL ES allows identifiers of 1,024 characters, and a member's name joins several. */
#define PROGRAM_NAME_MAX 4096

struct uniform_type {
    GLenum type;
    const char *glsl;
    enum value_type base; /* VALUE_INT for samplers and images */
    int components;
    enum call_id setter;   /* the glProgramUniform*v for it */
    GLenum texture_target; /* for samplers and images, else 0 */
    bool is_image;
    bool is_wide; /* its components have 64 bits */
};

/* Room for any uniform's value. */
#define UNIFORM_MAX_WORDS 32

/* NULL for atomic counters, for wide types, and for types that jgfx does not know. */
const struct uniform_type *uniform_type_find(GLenum type);
const struct uniform_type *uniform_type_find_even_wide(GLenum type);
/* In OpenGL ES an image's unit is fixed in the shader. */
bool uniform_type_is_settable(const struct uniform_type *type);

/* 1 unless it is a matrix. */
static inline int uniform_type_columns(const struct uniform_type *type) {
    const char *name = type->glsl + (type->glsl[0] == 'd');
    return name[0] == 'm' ? name[3] - '0' : 1;
}

struct program_resource {
    char name[PROGRAM_NAME_MAX];
    GLint slot; /* a uniform's or an attribute's location, or a block's index */
    GLenum type;
};

typedef void (*program_visitor)(const struct program_resource *resource, void *data);

/* Each element of an array is visited by itself. Members of blocks are not. What SPIR-V has left
 * without a name is named after its location. */
void program_visit_uniforms(GLuint program, program_visitor visit, void *data);
void program_visit_blocks(GLuint program, program_visitor visit, void *data);
void program_visit_attributes(GLuint program, program_visitor visit, void *data);
/* Reads up to 16 components, in the type's base type. */
void program_read_uniform(GLuint program, GLint location, const struct uniform_type *type,
                          void *values);

struct program_block {
    GLuint binding;
    GLint size;
};

/* `interface` is GL_UNIFORM_BLOCK, GL_SHADER_STORAGE_BLOCK or GL_ATOMIC_COUNTER_BUFFER. */
struct program_block program_block_get(GLuint program, GLenum interface, GLuint index);

/* The current program, or else the bound pipeline's for `stage`. GL_ACTIVE_PROGRAM as the stage
 * gives the one that glUniform* sets. */
GLuint program_for_stage(GLenum stage);

#define PROGRAM_MAX_STAGES 5
/* The programs that a dispatch, or else a draw, would run. Returns how many. */
int programs_running(bool is_dispatch, GLuint programs[PROGRAM_MAX_STAGES]);
