/* Records the memory that GL reads without being passed it: mapped buffers, client arrays, and
 * whatever was written from outside GL. */
#pragma once
#include "core/api/call.h"

void memory_before_call(struct call *call);
/* Only for a call that succeeded. */
void memory_after_call(const struct call *call);
/* Starts following the map of the buffer that is bound to `target`. */
void memory_watch_map(GLenum target, bool was_open_before);
/* Records the pages of persistent maps that have changed. */
void memory_poll_maps(void);
/* Whether another draw like the latest would need nothing read or counted. */
bool memory_is_all_in_sight(void);
