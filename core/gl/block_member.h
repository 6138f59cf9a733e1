/* Where a driver puts the members of uniform and storage blocks. */
#pragma once
#include "core/api/gl.h"

struct block_member {
    GLint offset, array_size, array_stride, matrix_stride, is_row_major;
    /* A storage block lists only the first of an outer array of structs or of arrays. A size of 0,
     * here or above, means as many as fit the buffer. */
    GLint outer_size, outer_stride;
    GLint type, block;
};

/* `interface` is GL_UNIFORM or GL_BUFFER_VARIABLE. These may leave a GL error. */
GLint block_member_count(GLuint program, GLenum interface);
GLuint block_member_index(GLuint program, GLenum interface, const char *name);
/* False if that is no member of a block. `name` has room for PROGRAM_NAME_MAX bytes. */
bool block_member_get(GLuint program, GLenum interface, GLuint index, struct block_member *member,
                      char *name);
