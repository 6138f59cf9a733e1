#include "core/gl/block_member.h"
#include "core/gl/program_interface.h"
#include <string.h>

GLint block_member_count(GLuint program, GLenum interface) {
    GLint count = 0;
    if (interface == GL_UNIFORM)
        return gl_program_parameter(program, GL_ACTIVE_UNIFORM_BLOCKS)
                   ? gl_program_parameter(program, GL_ACTIVE_UNIFORMS)
                   : 0;
    gl.GetProgramInterfaceiv(program, interface, GL_ACTIVE_RESOURCES, &count);
    return count;
}

GLuint block_member_index(GLuint program, GLenum interface, const char *name) {
    GLuint index = GL_INVALID_INDEX;
    if (interface == GL_UNIFORM)
        gl.GetUniformIndices(program, 1, &name, &index);
    else if (block_member_count(program, interface))
        index = gl.GetProgramResourceIndex(program, interface, name);
    return index;
}

bool block_member_get(GLuint program, GLenum interface, GLuint index, struct block_member *member,
                      char *name) {
    /* ES 3.0 has only the older query, which knows only uniforms. */
    const struct {
        GLint *value;
        GLenum of_uniform, of_variable;
    } fields[] = {
        {&member->block, GL_UNIFORM_BLOCK_INDEX, GL_BLOCK_INDEX},
        {&member->type, GL_UNIFORM_TYPE, GL_TYPE},
        {&member->offset, GL_UNIFORM_OFFSET, GL_OFFSET},
        {&member->array_size, GL_UNIFORM_SIZE, GL_ARRAY_SIZE},
        {&member->array_stride, GL_UNIFORM_ARRAY_STRIDE, GL_ARRAY_STRIDE},
        {&member->matrix_stride, GL_UNIFORM_MATRIX_STRIDE, GL_MATRIX_STRIDE},
        {&member->is_row_major, GL_UNIFORM_IS_ROW_MAJOR, GL_IS_ROW_MAJOR},
        {&member->outer_size, 0, GL_TOP_LEVEL_ARRAY_SIZE},
        {&member->outer_stride, 0, GL_TOP_LEVEL_ARRAY_STRIDE},
    };
    *member = (struct block_member){.block = -1};
    for (size_t i = 0; i < COUNT_OF(fields) && (!i || member->block >= 0); i++) {
        if (interface != GL_UNIFORM)
            gl.GetProgramResourceiv(program, interface, index, 1, &fields[i].of_variable, 1, NULL,
                                    fields[i].value);
        else if (fields[i].of_uniform)
            gl.GetActiveUniformsiv(program, 1, &index, fields[i].of_uniform, fields[i].value);
    }
    if (member->block < 0)
        return false;
    *name = '\0';
    if (interface == GL_UNIFORM)
        gl.GetActiveUniform(program, index, PROGRAM_NAME_MAX, NULL, &(GLint){0}, &(GLenum){0},
                            name);
    else
        gl.GetProgramResourceName(program, interface, index, PROGRAM_NAME_MAX, NULL, name);
    /* Drivers differ on whether a plain array is an outer one too,
     * and on listing later elements. */
    const char *subscript = strchr(name, '[');
    if (interface == GL_UNIFORM || !subscript || strncmp(subscript, "[0]", 3) != 0 ||
        !subscript[3] || !member->outer_stride) {
        member->outer_size = 1;
        member->outer_stride = 0;
    }
    return true;
}
