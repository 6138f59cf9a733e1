/* When each frame ended, in the range or out of it. Everything here needs the session's lock. */
#pragma once
#include <stdint.h>

/* The current frame has ended. Returns its nanoseconds, less jgfx's own, or 0 for frame 0. */
int64_t frame_times_end(void);
/* After that, for a frame whose calls were recorded. */
void frame_times_record_latest(void);
/* Writes the frames that have ended since the last time, up to EVENT_EARLIER_FRAMES of them. Those
 * that end in the range are written at once. */
void frame_times_record(void);
