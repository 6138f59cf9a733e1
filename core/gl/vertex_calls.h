/* What the CALL_IN_BLOCK calls give to a vertex, in the terms of vertex arrays, and back. */
#pragma once
#include "core/api/packed.h"
#include "core/gl/vertex_input.h"

/* What a call gives, if it is not the value of the array with an index below these. */
enum {
    GIVES_MATERIAL = VERTEX_ARRAY_COUNT,
    GIVES_EVALUATED, /* a whole vertex, from an evaluator */
    GIVES_ELEMENT,   /* glArrayElement */
    GIVES_RECTANGLE,
    GIVES_MESH,
    GIVES_NOTHING, /* also for an index or a unit that no context has */
};

GLuint vertex_call_gives(const struct call *call);

/* Whether that finishes a vertex. */
static inline bool gives_vertex(GLuint gives) {
    return gives == 0 || gives == ARRAY_POSITION || gives == GIVES_EVALUATED ||
           gives == GIVES_ELEMENT;
}

/* For a call that gives an array's value, or a rectangle's corners. */
void vertex_call_values(const struct call *call, double values[4]);
/* How such a call gives it. */
struct vertex_attribute vertex_call_format(const struct call *call);
/* One element of an array. Missing components are 0, 0, 0, 1. */
void vertex_decode(const struct vertex_attribute *format, const void *element, double values[4]);

/* The call that takes the array's elements as they are, or NULL if there is none. */
const struct call_info *vertex_call_for(GLuint array, const struct vertex_attribute *format);
/* Gives an element by that call, or with a NULL `info` converted for another. */
void vertex_call_make(const struct call_info *info, GLuint array,
                      const struct vertex_attribute *format, const void *element,
                      struct unpacked_call *into);
