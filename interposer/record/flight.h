/* The library's half of --last: where one segment ends and the next begins, and when to save. Each
 * segment is a range of its own. Everything here needs the session's lock. */
#pragma once
#include "interposer/common/channel.h"

uint32_t flight_segment_length(void);
/* At the end of each recorded frame. Returns whether the segment ends here, and sets `saves_for`
 * if what has been kept is now to be saved. `time` is what frame_times_end gave. */
bool flight_end_frame(struct channel *channel, int64_t time, enum trigger *saves_for);
