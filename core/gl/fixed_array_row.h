/* How GL names the parts of a fixed-function array. */
#pragma once
#include "core/gl/fixed_arrays.h"

struct fixed_array_row {
    const char *name;
    enum call_id setter;
    GLenum is_enabled, stride, buffer, pointer, type, size; /* pnames; the last two may be 0 */
    GLint initial_size;
};

const struct fixed_array_row *fixed_array_row(GLuint index);
