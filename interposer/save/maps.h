/* Records what the program writes through mapped buffers. Needs the session's lock. */
#pragma once
#include "core/api/call.h"

void maps_before_call(const struct call *call);
/* Only for a call that succeeded. */
void maps_after_call(const struct call *call);
/* Around every recorded call, even one that is not replayed or has no context. */
void maps_before_any_call(const struct call *call, bool ends_frame);
void maps_after_any_call(const struct call *call, bool ends_frame);
/* Starts following a map from before the range, of the buffer that is bound to `target`. True if
 * the mapped bytes are then recorded as calls come to read them, and need no saving. */
bool maps_watch_earlier(GLenum target);
/* Before a call whose state jgfx will not see. */
void maps_reach_all(void);

/* For map_reach.c. Offsets are the buffer's, and bytes that no persistent map holds are ignored. */

#define TO_THE_END INT64_MAX

void maps_reach(GLuint buffer, int64_t offset, int64_t size, bool is_written);
/* For an upload's pixels. Which frame wrote those tells how old a texture is, so the same bytes
 * get a glance at the end of each frame. */
void maps_reach_picture(GLuint buffer, int64_t offset, int64_t size);
/* How many bytes from `offset` on could need recording. */
int64_t maps_bytes_from(GLuint buffer, int64_t offset);
/* The bytes in the map, or NULL if GL may see others. */
const void *maps_peek(GLuint buffer, int64_t offset, int64_t size);

/* map_reach.c: calls maps_reach for all that the call can read or write. */
void maps_reach_for(const struct call *call);
