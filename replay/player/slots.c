#include "replay/player/slots.h"
#include "core/gl/subroutines.h"
#include <string.h>

#define OUTPUT_NAME_SIZE 4096

GLint slots_find(GLuint program, GLenum interface, const char *name) {
    const struct subroutine_stage *stage = subroutine_stage_find(interface);
    if (stage)
        return interface == stage->uniforms
                   ? gl.GetSubroutineUniformLocation(program, stage->stage, name)
                   : (GLint)gl.GetSubroutineIndex(program, stage->stage, name);
    if (interface == GL_SHADER_STORAGE_BLOCK)
        return (GLint)gl.GetProgramResourceIndex(program, interface, name);
    return interface == GL_UNIFORM ? gl.GetUniformLocation(program, name)
                                   : (GLint)gl.GetUniformBlockIndex(program, name);
}

bool slots_bind_output(GLuint program, GLint location, const char *name) {
    GLint found = gl.GetFragDataLocation(program, name), count = 0;
    char other[OUTPUT_NAME_SIZE];
    if (found < 0 || found == location)
        return false;
    gl.GetProgramInterfaceiv(program, GL_PROGRAM_OUTPUT, GL_ACTIVE_RESOURCES, &count);
    for (GLuint i = 0; i < (GLuint)count; i++) {
        gl.GetProgramResourceName(program, GL_PROGRAM_OUTPUT, i, sizeof other, NULL, other);
        GLint at = strcmp(other, name) == 0 ? location : gl.GetFragDataLocation(program, other);
        if (at == location && strcmp(other, name) != 0)
            at = found;
        GLint index = gl.GetFragDataIndex(program, other);
        other[strcspn(other, "[")] = '\0';
        if (at >= 0)
            gl.BindFragDataLocationIndexed(program, (GLuint)at, (GLuint)index, other);
    }
    return true;
}
