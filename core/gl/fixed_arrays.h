/* The fixed-function vertex arrays of the bound vertex array object, by their ARRAY_* indices.
 * Nothing here raises an error, or makes a call that a display list would take in. */
#pragma once
#include "core/gl/vertex_input.h"

/* A bit for each. These are 0 in a context that has no fixed function. */
uint64_t fixed_arrays_offered(void);
uint64_t fixed_arrays_enabled(void);

/* As GLSL calls it, such as "gl_Normal". */
const char *fixed_array_name(GLuint index);
/* What glEnableClientState takes. */
GLenum fixed_array_switch(GLuint index);
/* Whether its integers stand for fractions. */
bool fixed_array_is_normalized(GLuint index);
struct vertex_attribute fixed_array_get(GLuint index);
void fixed_array_enable(GLuint index, bool is_enabled);
/* Points it into the buffer that is bound, or with none at memory. */
void fixed_array_point(GLuint index, const struct vertex_attribute *format, const void *pointer);

struct fixed_setter {
    struct call call;
    bool is_selector; /* only picks what the calls after it act on */
    bool is_initial;  /* a new vertex array object does not need it */
    GLuint buffer;    /* that a pointer is in */
};

/* The calls that would set them all. They change GL_ARRAY_BUFFER and the client's active texture,
 * and there are always as many. */
void fixed_arrays_visit_setters(void (*visit)(struct fixed_setter *setter, void *data), void *data);
