/* Object names and uniform locations that differ from Mesa's, as another driver's do. */
#include "driver.h"

static bool is_scrambling;

__attribute__((constructor)) static void read_setting(void) {
    const char *setting = getenv("TEGRA_SCRAMBLE");
    is_scrambling = !setting || strcmp(setting, "0") != 0;
}

GLuint scramble(GLuint name) {
    return is_scrambling && name && name <= INT32_MAX ? ((name - 1) ^ 0x55) + 1 : name;
}

void scramble_all(GLsizei count, GLuint *names) {
    for (int i = 0; names && i < count; i++)
        names[i] = scramble(names[i]);
}

GLuint *scrambled_copy(GLsizei count, const GLuint *names) {
    GLuint *copy = allocate(count > 0 ? count * sizeof *copy : 0);
    for (int i = 0; names && i < count; i++)
        copy[i] = scramble(names[i]);
    return copy;
}

void hook_glGetAttachedShaders(GLuint program, GLsizei capacity, GLsizei *count, GLuint *shaders) {
    GLsizei written = -1;
    mesa.glGetAttachedShaders(program, capacity, &written, shaders);
    scramble_all(written, shaders);
    if (count && written >= 0)
        *count = written;
}

/* A shift, because programs rely on an array's elements being neighbours. */
void locations_choose(GLuint program, bool are_explicit) {
    note_set(NOTE_LOCATION_SHIFT, program, is_scrambling && !are_explicit ? 3 + program % 7 : 0);
}

GLuint program_for_uniforms(void) {
    GLint program = gl_integer(GL_CURRENT_PROGRAM);
    GLuint pipeline = program ? 0 : gl_integer(GL_PROGRAM_PIPELINE_BINDING);
    if (pipeline)
        mesa.glGetProgramPipelineiv(pipeline, GL_ACTIVE_PROGRAM, &program);
    return program;
}

GLint location_for_mesa(GLuint program, GLint location) {
    GLint shift = (GLint)note_get(NOTE_LOCATION_SHIFT, program);
    if (location < 0)
        return location;
    return location >= shift ? location - shift : INT32_MAX;
}

static GLint location_for_program(GLuint program, GLint location) {
    return location < 0 ? location : location + (GLint)note_get(NOTE_LOCATION_SHIFT, program);
}

GLint hook_glGetUniformLocation(GLuint program, const GLchar *name) {
    return location_for_program(program, mesa.glGetUniformLocation(program, name));
}

GLint hook_glGetProgramResourceLocation(GLuint program, GLenum interface, const GLchar *name) {
    GLint location = mesa.glGetProgramResourceLocation(program, interface, name);
    return interface == GL_UNIFORM ? location_for_program(program, location) : location;
}

void hook_glGetProgramResourceiv(GLuint program, GLenum interface, GLuint index, GLsizei count,
                                 const GLenum *properties, GLsizei capacity, GLsizei *length,
                                 GLint *values) {
    GLsizei written = -1;
    mesa.glGetProgramResourceiv(program, interface, index, count, properties, capacity, &written,
                                values);
    for (int i = 0; interface == GL_UNIFORM && i < written; i++)
        if (properties[i] == GL_LOCATION)
            values[i] = location_for_program(program, values[i]);
    if (length && written >= 0)
        *length = written;
}
