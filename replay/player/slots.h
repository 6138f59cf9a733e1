/* Finds and moves the parts of a linked program's interface, by their names. */
#pragma once
#include "core/api/gl.h"

/* The location or index of a uniform, a block, a subroutine or its uniform, or -1. */
GLint slots_find(GLuint program, GLenum interface, const char *name);
/* Has the next link put a fragment output there, and one that has the place where that was. False
 * if no link is needed. */
bool slots_bind_output(GLuint program, GLint location, const char *name);
