#include "core/gl/own_program.h"
#include <stddef.h>
#include <string.h>

/* Desktop GLSL 4.30 takes what these shaders use of GLSL ES 3.10, and gives it the same meaning. */
static void set_source(GLuint shader, const char *source) {
    static const char es[] = "#version 310 es";
    if (strncmp(source, es, strlen(es)) == 0 && gl_is_desktop() &&
        !gl_has_extension("GL_ARB_ES3_1_compatibility"))
        gl.ShaderSource(shader, 2, (const char *[]){"#version 430", source + strlen(es)}, NULL);
    else
        gl.ShaderSource(shader, 1, &source, NULL);
}

static void attach(GLuint program, GLenum stage, const char *source) {
    if (!source)
        return;
    GLuint shader = gl.CreateShader(stage);
    set_source(shader, source);
    gl.CompileShader(shader);
    gl.AttachShader(program, shader);
    gl.DeleteShader(shader);
}

GLuint own_program_create(const struct own_program *sources) {
    GLuint program = gl.CreateProgram();
    attach(program, GL_VERTEX_SHADER, sources->vertex);
    attach(program, GL_FRAGMENT_SHADER, sources->fragment);
    attach(program, GL_COMPUTE_SHADER, sources->compute);
    if (sources->varying)
        gl.TransformFeedbackVaryings(program, 1, &sources->varying, GL_INTERLEAVED_ATTRIBS);
    gl.LinkProgram(program);
    if (gl_program_parameter(program, GL_LINK_STATUS))
        return program;
    gl.DeleteProgram(program);
    gl_take_error();
    return 0;
}

bool own_program_may_borrow(void) {
    GLuint program = (GLuint)gl_integer(GL_CURRENT_PROGRAM);
    return !program || gl_program_parameter(program, GL_LINK_STATUS);
}

bool own_program_borrow(struct borrowed_program *borrowed) {
    if (!own_program_may_borrow())
        return false;
    *borrowed = (struct borrowed_program){.program = (GLuint)gl_integer(GL_CURRENT_PROGRAM)};
    subroutines_get(&borrowed->subroutines);
    /* A deleted program lives only while it is in use, which being a pipeline's counts as. */
    if (borrowed->program && gl_program_parameter(borrowed->program, GL_DELETE_STATUS)) {
        gl.GenProgramPipelines(1, &borrowed->keeper);
        gl.ActiveShaderProgram(borrowed->keeper, borrowed->program);
    }
    borrowed->paused_feedback = gl_feedback_is_recording();
    if (borrowed->paused_feedback)
        gl.PauseTransformFeedback();
    return true;
}

void own_program_return(struct borrowed_program *borrowed) {
    gl.UseProgram(borrowed->program);
    subroutines_set(&borrowed->subroutines);
    subroutines_finish(&borrowed->subroutines);
    if (borrowed->keeper)
        gl.DeleteProgramPipelines(1, &borrowed->keeper);
    if (borrowed->paused_feedback)
        gl.ResumeTransformFeedback();
}
