/* The program's ranges and CUDA's work that account for a slow frame: those that took about as much
 * longer than usual as the frame did. */
#pragma once
#include "replay/analysis/frames/times.h"
#include <jansson.h>

enum suspect_kind {
    SUSPECT_OWN_RANGE, /* on the thread that ended the frame */
    SUSPECT_OTHER_RANGE,
    SUSPECT_CUDA,
    SUSPECT_KIND_COUNT,
};

struct suspects {
    struct bytes list; /* struct suspect: all the spans of one name in one slow frame */
    struct map chosen; /* by the frame's number and a kind: 1 + the index */
    struct map thread_names;
};

/* False without memory; it needs finishing either way. */
bool suspects_init(struct suspects *suspects, const struct frame_times *times);
void suspects_finish(struct suspects *suspects);
/* Null, or {"name", "track", "count", "time_us", "usual_us", "tid", "thread_name"}. */
json_t *suspects_describe(const struct suspects *suspects, const struct timed_frame *frame,
                          enum suspect_kind kind);
