/* Small cases for tests/e2e/test_findings.py. Each runs after a clear (draw 0) and a
 * plain draw at depth 0.5 (draw 1). */
#pragma once
#include "setup.h"
#include <math.h>
#include <stddef.h>

#define SIZE 32
#define VERTEX                                                                                     \
    GLSL "layout(location = 0) in vec2 corner;\nuniform vec4 shift;\nout vec2 place;\n"            \
         "void main() { place = corner * 0.5 + 0.5; gl_Position = vec4(corner, 0, 1) + shift; }\n"
#define FRAGMENT(declarations, body)                                                               \
    GLSL "in vec2 place;\nout vec4 color;\n" declarations "\nvoid main() { " body " }\n"

struct fault {
    const char *name;
    void (*run)(void);
};

#define FAULT(name)                                                                                \
    { #name, name }

/* Each ends with an empty row. */
extern const struct fault drawing_faults[], input_faults[], legal_cases[];

/* Built at start-up. The first is in use, with a square's corners in the bound array buffer. */
extern GLuint plain, textured;

void draw(void);
void shift(float x, float y, float z, float w);
/* Builds a program with the usual vertex shader, and uses it. */
GLuint use_shader(const char *fragment);
/* Bound, with one level of `format`. */
GLuint make_texture(GLenum format);
/* Bound, with a new texture of `format` at `point`, which is returned. */
GLuint make_framebuffer(GLenum point, GLenum format);
/* A bound texture of white pixels. */
GLuint make_white(void);
