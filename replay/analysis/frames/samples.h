/* The stacks that were sampled between calls, put into words. */
#pragma once
#include "replay/analysis/frames/times.h"
#include "replay/query/stacks.h"

struct samples {
    struct capture *capture;
    struct symbols *symbols;
    struct bytes events; /* struct sample, by their ends */
};

struct sample {
    int64_t start, end; /* in ticks */
    uint32_t tid;
    struct stack_event stack;
};

void samples_init(struct samples *samples, struct capture *capture, struct symbols *symbols);
void samples_finish(struct samples *samples);
/* {"place", "stack"}. The place is the function that a user would look at, as in
 * "wait_for_camera, stutter.c:18". */
json_t *sample_describe(const struct samples *samples, const struct sample *sample);
/* For each thread that was sampled in the frame, the place where it was longest: {"tid", "name",
 * "state", "place", "stack", "time_us"}. Of the frame's own thread, only the samples count that
 * `is_running` or not, as asked. That thread is first, and those that waited for others are last.
 */
json_t *samples_describe_frame(const struct samples *samples, const struct timed_frame *frame,
                               bool is_running);
const char *sample_state_name(enum thread_state state);
/* One frame of a stack, in words. */
json_t *stack_frame_text(const json_t *frame, bool with_line);
