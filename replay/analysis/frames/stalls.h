/* How often jgfx made the program wait for the GPU while it recorded. */
#pragma once
#include "replay/analysis/frames/times.h"
#include <jansson.h>

/* These give null where the capture has no counts. */
json_t *stalls_describe_frame(const struct timed_frame *frame);
/* The sums over the capture, and over each range or segment of it. */
json_t *stalls_describe_capture(const struct frame_times *times);
