/* How long each frame took on the device, where the time went, and which frames were slow. Times
 * are ticks of the device's clock, so that a frame's parts add up exactly. */
#pragma once
#include "replay/file/capture_events.h"

#define TICKS_IN_MICROSECOND (1000 / RECORD_TICK_NANOSECONDS)
#define TICKS_IN_MILLISECOND ((int64_t)1000 * TICKS_IN_MICROSECOND)

enum part {
    /* Of the thread that ended the frame. These add up to its duration. */
    PART_PROGRAM,
    PART_DRIVER,
    PART_GPU,
    PART_SWAP,
    PART_JGFX,
    /* These add up to the program's part. */
    PART_RAN,
    PART_WAITED,
    PART_BLOCKED,
    PART_COUNT,
    PART_NONE = PART_COUNT,
};

struct timed_frame {
    int64_t start, end;
    int64_t calls_end;         /* when its thread's last call returned */
    int64_t parts[PART_COUNT]; /* without `calls`, only jgfx's is known */
    int64_t waited_in_gl;      /* for a core, inside the driver */
    const struct frame *calls; /* NULL if the capture has only its duration */
    uint32_t number, thread, tid;
    enum part cause;
    uint32_t stalls[STALL_KIND_COUNT];
    bool is_slow, has_states, has_stalls;
    bool merges_waits; /* the kernel did not tell waiting for a core from being blocked */
};

struct frame_times {
    struct capture *capture;
    struct bytes frames; /* struct timed_frame, by number and so by time */
    struct bytes sorted; /* int64_t: frame_own_time of each that is_judged, rising */
    int64_t typical_parts[PART_COUNT];
    int64_t slow_limit;
    size_t slow_count;
    struct frame
        unbegun; /* stands for a last frame that the program ended in before its first call */
};

/* A frame is slow past `slow_limit`; 0 has that chosen. False without memory. */
bool frame_times_init(struct frame_times *times, struct capture *capture, int64_t slow_limit);
void frame_times_finish(struct frame_times *times);
/* NULL if its time is not known. */
const struct timed_frame *frame_times_find(const struct frame_times *times, uint32_t number);
/* The time that `percent` of the frames do not exceed, or 0 if there are none. */
int64_t frame_times_percentile(const struct frame_times *times, int percent);
/* judge.c: sets all that tells of slow and typical frames. */
bool frame_times_judge(struct frame_times *times);

const char *part_name(enum part part);
/* Which part the time in that call counts in. */
enum part part_of_call(const struct capture *capture, uint32_t call);
/* The call's time inside the frame, or 0 if another thread made it. */
int64_t frame_share_of_call(const struct capture *capture, const struct timed_frame *frame,
                            uint32_t call);

/* What it would have taken without jgfx. */
static inline int64_t frame_own_time(const struct timed_frame *frame) {
    return frame->end - frame->start - frame->parts[PART_JGFX];
}

/* Frame 0 is the program's start-up. */
static inline bool frame_is_judged(const struct timed_frame *frame) {
    return frame->number && (!frame->calls || frame->calls->is_complete);
}

/* One whose calls tell what is usual. */
static inline bool frame_is_ordinary(const struct timed_frame *frame) {
    return frame->calls && frame_is_judged(frame) && !frame->is_slow;
}

/* As opposed to one before the capture's range, or between two of them. */
static inline bool frame_is_chosen(const struct capture *capture, const struct timed_frame *frame) {
    return frame->calls || !capture->frames.size;
}

static inline int64_t ticks_of(int64_t nanoseconds) {
    return nanoseconds / RECORD_TICK_NANOSECONDS;
}

static inline double microseconds_of(int64_t ticks) {
    return (double)ticks * RECORD_TICK_NANOSECONDS / 1e3;
}

static inline int64_t frame_overlap(const struct timed_frame *frame, int64_t start, int64_t end) {
    start = start > frame->start ? start : frame->start;
    end = end < frame->end ? end : frame->end;
    return end > start ? end - start : 0;
}
