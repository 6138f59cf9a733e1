/* Records the calls of the chosen frames. Everything here runs under the session's lock. */
#pragma once
#include "core/api/call.h"

void recorder_begin_range(void);
/* Before anything else is done for a call that goes the long way. */
void recorder_make_way(const struct call *call);
/* Saves what the call reaches, writes it, and makes it. */
void recorder_record(struct call *call);
/* Ahead of that, for a caller that is about to change bindings. */
void recorder_save_context(void);
/* Parts of that, for a caller that writes and makes calls itself. The first says which thread and
 * context the next call is of. The second does that too, and saves what the call reaches. */
void recorder_announce(void);
void recorder_prepare(struct call *call);
/* Marks the window as the picture of a frame that ends with the process. */
void recorder_present_at_exit(void);
/* The short way for a CALL_PLAIN call or a draw, with a current context, which most of a frame's
 * calls are. Takes the lock itself. False if the call has not been made,
 * and must go the long way. */
bool recorder_record_plain(api_function real, struct call *call);
