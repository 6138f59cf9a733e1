/* Buffers for instrumented shaders to write. */
#pragma once
#include "core/api/gl.h"
#include "core/base/bytes.h"

/* Holds `data`, or zeros if that is NULL. 0 without memory. */
GLuint storage_create(const void *data, size_t size);
/* Reads the start of the buffer, and deletes it. */
bool storage_take(GLuint buffer, size_t size, struct bytes *contents);
