/* What the programs with faults share: a headless window and shader programs. */
#pragma once
#include <GLES3/gl32.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define GLSL "#version 310 es\nprecision highp float;\n"

/* RGBA8 with depth and stencil. These exit if they fail. */
void window_open(int width, int height);
void window_swap(void);
GLuint program_create(const char *label, const char *vertex, const char *fragment);
/* Of the current program. */
GLint uniform(const char *name);
