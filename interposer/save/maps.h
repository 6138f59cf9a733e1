/* Records what the program writes through mapped buffers. Needs the session's lock. */
#pragma once
#include "core/api/call.h"

void maps_before_call(const struct call *call);
/* Only for a call that succeeded. */
void maps_after_call(const struct call *call);
/* Starts following the map of the buffer that is bound to `target`. */
void maps_watch(GLenum target, bool was_open_before);
/* Records the pages of persistent maps that have changed. */
void maps_poll(void);
