#include "program.h"

#include "annotate.h"

#include <stdio.h>

static void attach(GLuint program, GLenum stage, const char *source, const char *name) {
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    GLint compiled;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (!compiled) {
        char log[2048];
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        fprintf(stderr, "gl_app: a shader of \"%s\" did not compile:\n%s\n", name, log);
    }
    glAttachShader(program, shader);
    glDeleteShader(shader);
}

GLuint program_create(const char *name, const char *vertex_source, const char *fragment_source) {
    GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, vertex_source, name);
    attach(program, GL_FRAGMENT_SHADER, fragment_source, name);
    glLinkProgram(program);
    GLint linked;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) {
        char log[2048];
        glGetProgramInfoLog(program, sizeof log, NULL, log);
        fprintf(stderr, "gl_app: program \"%s\" did not link:\n%s\n", name, log);
        glDeleteProgram(program);
        return 0;
    }
    annotate_label(GL_PROGRAM_KHR, program, name);
    return program;
}
