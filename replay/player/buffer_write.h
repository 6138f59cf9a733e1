/* Puts saved bytes into the buffer that is bound to GL_COPY_WRITE_BUFFER. It knows no player, so
 * that exported programs can carry it. */
#pragma once
#include "core/api/gl.h"
#include <stddef.h>

/* A copy works where glBufferSubData does not: on immutable storage, and under a persistent map. */
bool buffer_write_copy(GLintptr offset, const void *data, size_t size);
/* Through its open map. Waits for unfinished work where GL would not, and then clears the flag. */
bool buffer_write_mapped(GLintptr offset, const void *data, size_t size, bool *has_unfinished_work);
