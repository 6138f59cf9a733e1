#include "interposer/measure/frame_times.h"
#include "core/format/event.h"
#include "interposer/common/session.h"
#include "interposer/common/stream.h"
#include "interposer/measure/call_times.h"
#include "interposer/measure/stretches.h"

/* A frame starts where the one before it ends. */
#define KEPT_ENDS (EVENT_EARLIER_FRAMES + 1)

static int64_t ends[KEPT_ENDS];
static uint32_t ended_count, written_count;

static struct event describe(uint32_t frame) {
    int64_t end = ends[frame % KEPT_ENDS];
    return (struct event){EVENT_FRAME, frame ? ends[(frame - 1) % KEPT_ENDS] : end, end,
                          .frame.number = frame};
}

int64_t frame_times_end(void) {
    struct frame_end_times times = call_times_end_frame();
    ends[session.frame % KEPT_ENDS] = times.end;
    ended_count = session.frame + 1;
    struct event event = describe(session.frame);
    if (session.is_recording) {
        event.tid = thread_tid();
        event.frame.own = times.own;
        event.frame.gpu_wait = times.gpu_wait;
        stream_put_event(&event);
        written_count = ended_count;
    }
    return session.frame ? event.end - event.start - times.own : 0;
}

void frame_times_record(void) {
    if (ended_count - written_count > EVENT_EARLIER_FRAMES)
        written_count = ended_count - EVENT_EARLIER_FRAMES;
    for (; written_count < ended_count; written_count++) {
        struct event event = describe(written_count);
        stream_put_event(&event);
    }
}
