/* Makes each program's interface what it was on the device. */
#include "private.h"

#include "core/gl/subroutines.h"
#include "replay/player/slots.h"

/* Those of the latest link, so far. */
static struct {
    GLint location;
    const char *name;
} attributes[64];
static size_t attribute_count;

void check_link(GLuint program, const char *name) {
    char log[4096] = "";
    GLuint shaders[8];
    GLsizei count = 0;
    attribute_count = 0;
    if (gl_program_parameter(program, GL_LINK_STATUS))
        return;
    gl.GetProgramInfoLog(program, sizeof log, NULL, log);
    gl.GetAttachedShaders(program, COUNT_OF(shaders), &count, shaders);
    for (GLsizei i = 0; i < count; i++) {
        if (!gl_shader_parameter(shaders[i], GL_COMPILE_STATUS))
            gl.GetShaderInfoLog(shaders[i], sizeof log, NULL, log);
    }
    /* The log quotes the shader, whose control characters must not reach the terminal. */
    for (char *at = log; *at; at++) {
        if (*at != '\n' && ((unsigned char)*at < ' ' || (unsigned char)*at > '~'))
            *at = '?';
    }
    complain("%s linked on the device, and does not here:\n%s", name, log);
}

void place_attribute(GLuint program, GLint location, const char *name) {
    if (!gl_program_parameter(program, GL_LINK_STATUS) || attribute_count == COUNT_OF(attributes))
        return;
    attributes[attribute_count].location = location;
    attributes[attribute_count++].name = name;
    GLint found = gl.GetAttribLocation(program, name);
    /* Bindings outlast the link and could clash with the program's own, so none is made in vain. */
    if (found < 0 || found == location)
        return;
    for (size_t i = 0; i < attribute_count; i++)
        gl.BindAttribLocation(program, (GLuint)attributes[i].location, attributes[i].name);
    if (gl_program_parameter(program, GL_ATTACHED_SHADERS))
        gl.LinkProgram(program);
    if (gl.GetAttribLocation(program, name) != location)
        complain("cannot move an attribute to location %d, where it was on the device.", location);
}

void set_varyings(GLuint program, GLsizei count, const GLchar *const *varyings, GLenum mode) {
    bool needs_spare = gl_integer(GL_TRANSFORM_FEEDBACK_ACTIVE);
    if (!needs_spare || enter_spare(0))
        gl.TransformFeedbackVaryings(program, count, varyings, mode);
    if (needs_spare)
        leave_spare();
}

void place_output(GLuint program, GLint location, const char *name) {
    if (!gl_program_parameter(program, GL_LINK_STATUS) ||
        !slots_bind_output(program, location, name))
        return;
    if (gl_program_parameter(program, GL_ATTACHED_SHADERS))
        gl.LinkProgram(program);
    if (gl.GetFragDataLocation(program, name) != location)
        complain("cannot move an output to location %d, where it was on the device.", location);
}

GLint find_slot(GLuint program, GLenum interface, const char *name) {
    return slots_find(program, interface, name);
}

void choose_subroutine(GLenum stage, GLint location, GLuint index) {
    struct subroutine_choices choices;
    check_errors();
    subroutines_get(&choices);
    struct bytes *chosen = &choices.indices[subroutine_stage_find(stage) - subroutine_stages];
    if ((size_t)location < ARRAY_COUNT(GLuint, *chosen) && index != GL_INVALID_INDEX) {
        ARRAY_OF(GLuint, *chosen)[location] = index;
        subroutines_set(&choices);
    }
    subroutines_finish(&choices);
}
