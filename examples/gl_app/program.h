#ifndef GL_APP_PROGRAM_H
#define GL_APP_PROGRAM_H

#include <GLES3/gl3.h>

#define GLSL_HEADER "#version 300 es\nprecision highp float;\n"

// Returns 0, after printing the driver's log, if the program does not build.
GLuint program_create(const char *name, const char *vertex_source, const char *fragment_source);

#endif
