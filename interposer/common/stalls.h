/* Counts the calls of jgfx's own that make the program wait for the GPU. They cost nothing on a
 * software driver, and on a GPU they keep it from working alongside the CPU. */
#pragma once
#include "core/api/gl.h"
#include "core/format/event.h"

/* Puts counting in front of those functions in `gl`, which has just been loaded. */
void stalls_watch_gl(void);
/* Those of all threads since the last call. */
void stalls_take(uint32_t counts[STALL_KIND_COUNT]);
/* Maps for reading a buffer that the GPU is known to be done with, which is no stall. */
const void *stalls_map_finished(GLenum target, size_t size);
