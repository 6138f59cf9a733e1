/* What is known of the built-in functions and variables, in GLSL ES and on the desktop. */
#pragma once
#include "replay/glsl/syntax.h"

#define BUILTIN_MAX_ARGUMENTS 8

/* Whether it samples, fetches or loads a texel. Its first arguments then say of what, and where. */
bool builtin_reads_texel(const char *function);
/* Whether the argument is an out parameter, or the memory of an atomic operation. */
bool builtin_writes_argument(const char *function, int index);

/* Its base is TYPE_UNKNOWN unless it is a built-in variable, or a member of one. */
struct type builtin_variable_type(const char *name);
/* "input", "output" or "uniform" in that stage; NULL for a name that is no such variable. */
const char *builtin_variable_scope(const char *name, GLenum stage);
