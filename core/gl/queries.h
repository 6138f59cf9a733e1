/* Query objects, where desktop OpenGL has more to them than OpenGL ES. */
#pragma once
#include "core/api/call.h"

/* Waits for it, and reads it into memory even while a query buffer is bound. */
GLuint query_result(GLuint query);
GLuint64 query_wide_result(GLuint query);

/* Where a call that asks for a query's result has it written, if that is a buffer. */
struct query_destination {
    GLuint buffer;
    GLintptr offset;
    size_t size;
};

/* The buffer is 0 for any other call. */
struct query_destination query_destination_of(const struct call *call);

/* Visits the open queries of the targets and streams that only desktop OpenGL has. */
void query_visit_desktop_open(void (*visit)(GLenum target, GLuint stream, GLuint query));
