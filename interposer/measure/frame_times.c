#include "interposer/measure/frame_times.h"
#include "core/format/event.h"
#include "interposer/common/session.h"
#include "interposer/common/stream.h"
#include "interposer/common/stalls.h"
#include "interposer/measure/call_times.h"
#include "interposer/measure/stretches.h"

/* A frame starts where the one before it ends. */
#define KEPT_ENDS (EVENT_EARLIER_FRAMES + 1)

static int64_t ends[KEPT_ENDS];
static uint32_t ended_count, written_count;
static struct frame_end_times latest;

static struct event describe(uint32_t frame) {
    int64_t end = ends[frame % KEPT_ENDS];
    return (struct event){EVENT_FRAME, frame ? ends[(frame - 1) % KEPT_ENDS] : end, end,
                          .frame.number = frame};
}

int64_t frame_times_end(void) {
    latest = call_times_end_frame();
    ends[session.frame % KEPT_ENDS] = latest.end;
    ended_count = session.frame + 1;
    return session.frame ? latest.end - describe(session.frame).start - latest.own : 0;
}

void frame_times_record_latest(void) {
    struct event event = describe(session.frame);
    event.tid = thread_tid();
    event.frame.own = latest.own;
    event.frame.gpu_wait = latest.gpu_wait;
    event.frame.has_stalls = true;
    stalls_take(event.frame.stalls);
    stream_put_event(&event);
    written_count = ended_count;
}

void frame_times_record(void) {
    if (ended_count - written_count > EVENT_EARLIER_FRAMES)
        written_count = ended_count - EVENT_EARLIER_FRAMES;
    for (; written_count < ended_count; written_count++) {
        struct event event = describe(written_count);
        stream_put_event(&event);
    }
}
