#include "interposer/record/flight.h"
#include "interposer/common/session.h"
#include "interposer/track/tracker.h"

/* Each segment saves the program's state again, which is too dear to do in every frame. */
#define MIN_SEGMENT_FRAMES 10
/* Where frames bring much more data than starting a segment does, shorter ones save memory. */
#define LARGE_SEGMENT ((uint64_t)64 << 20)
#define MIN_BYTES_FOR_A_START 8
/* A program that is always slow must not fill the disk. */
#define MAX_SLOW_TRIGGERS 20

static uint32_t due_frame, next_slow_frame, slow_triggers;

uint32_t flight_segment_length(void) {
    return session.settings.last_frames > MIN_SEGMENT_FRAMES ? session.settings.last_frames
                                                             : MIN_SEGMENT_FRAMES;
}

/* Frame 1 is left out, since a driver does much of the program's loading only then. */
static bool was_slow(struct channel *channel, int64_t time) {
    bool is_slow = session.frame > 1 && time > session.settings.slow_nanoseconds &&
                   !channel->trigger && session.frame >= next_slow_frame &&
                   slow_triggers < MAX_SLOW_TRIGGERS;
    if (!is_slow)
        return false;
    slow_triggers++;
    next_slow_frame = session.frame + session.settings.last_frames;
    channel->slow_frame = session.frame;
    channel->slow_microseconds = time / 1000 < UINT32_MAX ? (uint32_t)(time / 1000) : UINT32_MAX;
    return true;
}

/* Judged by bytes before compression, because jgfx-capture may be many frames behind. A segment's
 * first frame is mostly saved state, which the next would only repeat. */
static bool is_large(const struct channel *channel) {
    static uint32_t written;
    static uint64_t first_frame_bytes, later_bytes;
    uint32_t bytes = channel->written - written;
    written += bytes;
    if (session.frame == session.settings.frames.ranges[0].first) {
        first_frame_bytes = bytes;
        later_bytes = 0;
        return false;
    }
    later_bytes += bytes;
    if (later_bytes > LARGE_SEGMENT && later_bytes > MIN_BYTES_FOR_A_START * first_frame_bytes &&
        session.frame + 1 - session.settings.frames.ranges[0].first >= MIN_SEGMENT_FRAMES)
        return true;
    return later_bytes > first_frame_bytes / 4 &&
           first_frame_bytes + 3 * later_bytes > session.settings.limit;
}

bool flight_end_frame(struct channel *channel, int64_t time, enum trigger *saves_for) {
    if (session.settings.slow_nanoseconds && was_slow(channel, time))
        channel->trigger = TRIGGER_SLOW;
    /* It stays in the channel until it is due, in case the program ends first. */
    if (!channel->trigger)
        due_frame = 0;
    else if (!due_frame)
        due_frame = session.frame + session.settings.frames_after;
    if (due_frame && session.frame >= due_frame) {
        *saves_for = atomic_exchange(&channel->trigger, TRIGGER_NONE);
        due_frame = 0;
    }
    return is_large(channel) || budget_range_is_heavy() || *saves_for ||
           session.frame == session.settings.frames.ranges[0].last;
}
