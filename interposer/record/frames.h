/* Counts frames, and starts and stops recording. */
#pragma once
#include "core/api/call.h"
#include "interposer/common/channel.h"

/* Whether the call matters to counting frames. */
bool frames_watch(const struct call_info *info);
/* The kind of frame end that the call is, or FRAME_END_COUNT. Asked before the call is made. */
enum frame_end frames_end_of(const struct call *call);

/* The rest need the session's lock. */

/* Starts recording if frame 0 is chosen and `call` is about to make the first ES context. Under
 * --on-error, looks for one in a context that `call` is about to leave. */
void frames_begin_if_due(const struct call *call);
void frames_count_end(const struct call *call, enum frame_end end);
