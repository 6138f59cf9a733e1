/* Stands in for a window's accumulation buffer, which a pbuffer lacks. */
#pragma once
#include "core/api/gl.h"

struct accumulator {
    int width, height;
    bool is_srgb;
    int16_t values[]; /* RGBA, bottom row first */
};

/* Gives `old`, which may be NULL, if it has that size. Otherwise it frees that, and gives a new one
 * or NULL. */
struct accumulator *accumulator_fit(struct accumulator *old, int width, int height);
/* The bytes of its values. */
size_t accumulator_size(const struct accumulator *buffer);
/* glAccum with any operation but GL_RETURN, and glClear with GL_NONE. False if the window cannot be
 * read. */
bool accumulator_change(struct accumulator *buffer, GLenum operation, GLfloat value);
void accumulator_return(const struct accumulator *buffer, GLfloat value);
