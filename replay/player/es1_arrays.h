/* The arrays of OpenGL ES 1 whose types desktop OpenGL does not take. */
#pragma once
#include "core/gl/vertex_input.h"

/* Between draws, an array has one of these types, which ES 1 lacks, in place of its own. */
#define ES1_FOR_FIXED GL_INT
#define ES1_FOR_BYTES GL_DOUBLE
#define ES1_FIXED_ONE 65536.0f

/* The type that one of those stands for, or else 0. */
GLenum es1_real_type(GLenum type);
/* These take an array with its real type. The bytes of one vertex, and from one to the next. */
size_t es1_vertex_size(const struct vertex_attribute *array);
size_t es1_stride(const struct vertex_attribute *array);
void es1_to_floats(const struct vertex_attribute *array, const uint8_t *bytes, size_t vertex_count,
                   GLfloat *floats);
/* Gives a fixed-function array this format, buffer and pointer. */
void es1_point(GLuint index, const struct vertex_attribute *attribute);
