/* Reads indices and indirect commands. Each read of a buffer waits for the GPU, so a stretch around
 * them is kept until something may have written to it. */
#pragma once
#include "core/api/call.h"

/* From the buffer that is bound to `target`, or NULL if they cannot be read. The bytes last until
 * the next call of any of these. Callers are inside quiet_begin. */
const void *buffer_copies_read(GLenum target, int64_t offset, int64_t size);
/* After each call that succeeded. */
void buffer_copies_follow(const struct call *call);
void buffer_copies_forget(void);
