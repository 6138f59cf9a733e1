/* Joins the segments of --last into one capture file. */
#pragma once
#include "interposer/capture/writing/recording.h"
#include "interposer/capture/writing/segments.h"

/* Writes them to a new file, and announces it. A disk that cannot take them all gets the newest.
 * `ending` is as for recording_close. Returns whether the frames asked for were all written. */
bool segments_save(const struct segments_copy *segments, struct recording *recording,
                   enum trigger trigger, const char *ending);
