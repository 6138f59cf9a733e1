/* How long each frame took on the device: the payload of "frames", as docs/queries.md describes it.
 */
#pragma once
#include "inspector/model/inspector.h"

enum part {
    PART_PROGRAM,
    PART_DRIVER,
    PART_GPU,
    PART_SWAP,
    PART_JGFX,
    PART_COUNT
};

/* In microseconds. */
struct timed_frame {
    double start, duration;
    float parts[PART_COUNT];
    uint32_t number;
    int32_t first_call, end_call; /* -1 if the capture has only its duration */
    int32_t cause, is_slow;
};

struct frame_times {
    const struct reply *reply; /* NULL while it loads */
    const struct timed_frame *frames;
    int count;
    int earlier_count; /* of those before the first whose calls the capture holds */
    int longest;
};

/* It lasts for this pass. */
struct frame_times frame_times_ask(struct inspector *inspector);
/* The selected frame; or in a capture of times alone, NULL. */
const struct timed_frame *frame_times_selected(const struct frame_times *times,
                                               const struct inspector *inspector);
/* What the server says of it if it is slow, with "sentence" and "call"; or NULL. */
const json_t *frame_times_verdict(const struct frame_times *times, const struct timed_frame *frame);
/* Its time and its parts, on one line. */
struct phrase frame_phrase(const struct timed_frame *frame);

static inline double frame_without_jgfx(const struct timed_frame *frame) {
    return frame->duration - frame->parts[PART_JGFX];
}

/* A file of --frame-times. The inspector then has one frame that stands for none. */
static inline bool inspector_has_only_times(const struct inspector *inspector) {
    return !json_array_size(json_object_get(inspector->info->result, "frames"));
}
