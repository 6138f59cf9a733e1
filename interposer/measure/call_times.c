#include "interposer/measure/call_times.h"
#include "core/format/record.h"
#include "emit.h"
#include "interposer/measure/clock.h"
#include "interposer/measure/stretches.h"
#include "interposer/common/session.h"
#include "interposer/common/stream.h"
#include "interposer/track/tracker.h"
#include <sys/prctl.h>

static _Thread_local struct thread_times {
    uint32_t epoch;
    bool is_announced, was_invoked;
    bool has_read;   /* the kernel's accounts, in this plain call */
    int64_t entered; /* when jgfx last took over, or 0 while the program runs */
    int64_t own;     /* not yet recorded */
    int64_t start, end;
    int64_t left, read_at;       /* when the program last took over; the latest stretch_end */
    int64_t total_own, gpu_wait; /* since the thread last ended a frame; the first includes both */
    int64_t frame_end;
    bool ended_recorded_frame;
    int64_t plain_own; /* what a plain call takes, as last measured */
    struct clock clock;
} times __attribute__((tls_model("initial-exec")));

static void start_afresh(void) {
    times = (struct thread_times){.epoch = session.epoch, .clock = times.clock};
}

/* Returns how long the kernel's accounts took to read, if they were due. */
static inline int64_t end_stretch(enum stretch stretch, int64_t start, int64_t end) {
    if (end - times.read_at < STRETCH_LONG)
        return 0;
    times.read_at = end;
    stretch_end(stretch, start, end);
    return clock_now(&times.clock) - end;
}

/* Returns the time. */
static int64_t end_own_stretch(void) {
    int64_t now = clock_now(&times.clock);
    /* The thread may have lost its core in the reading, which must not count in the next stretch.
     */
    for (int i = 0; i < 2; i++)
        now += end_stretch(STRETCH_JGFX, 0, now);
    times.own += now - times.entered;
    return now;
}

/* For jgfx-capture, which samples stacks while the drawing thread is outside GL. */
static void tell_sampler(int64_t outside_since) {
    if (session.settings.stacks && session.attached->drawing_tid == thread_tid())
        session.attached->outside_gl_since = session.is_recording ? outside_since : 0;
}

void call_times_enter(void) {
    if (times.epoch != session.epoch)
        start_afresh();
    if (times.entered)
        return;
    times.entered = clock_now(&times.clock);
    tell_sampler(0);
    end_stretch(STRETCH_PROGRAM, times.left, times.entered);
}

void call_times_leave(void) {
    if (!times.entered)
        return;
    times.left = end_own_stretch();
    times.entered = 0;
    tell_sampler(times.left);
}

void call_times_await_gpu(void) {
    call_times_wait_in(gl.Finish);
}

void call_times_wait_in(void (*wait)(void)) {
    int64_t start = clock_now(&times.clock);
    wait();
    int64_t end = clock_now(&times.clock);
    times.gpu_wait += end - start;
    stretch_note_gpu_wait(start, end);
}

int64_t call_times_latest(bool wants_end) {
    return wants_end ? times.end : times.start;
}

struct frame_end_times call_times_end_frame(void) {
    times.ended_recorded_frame = session.is_recording && times.entered;
    if (!times.ended_recorded_frame)
        return (struct frame_end_times){.end = times.frame_end = clock_ask()};
    struct frame_end_times frame = {times.end, times.total_own - times.gpu_wait, times.gpu_wait};
    times.total_own = times.gpu_wait = 0;
    if (session.settings.stacks)
        session.attached->drawing_tid = thread_tid();
    return frame;
}

bool call_times_begin_range(void) {
    bool goes_on = times.ended_recorded_frame;
    int64_t began = times.frame_end ? times.frame_end : clock_now(&times.clock);
    if (!goes_on) {
        start_afresh();
        times.entered = began;
    }
    times.epoch = session.epoch;
    times.is_announced = false;
    if (session.settings.stacks)
        session.attached->drawing_tid = thread_tid();
    return goes_on;
}

void call_times_invoke(api_function real, struct call *call) {
    if (!times.entered) {
        call->info->invoke(real, call);
        return;
    }
    times.start = end_own_stretch();
    call->info->invoke(real, call);
    times.was_invoked = true;
    times.entered = times.end = clock_now(&times.clock);
    end_stretch(STRETCH_DRIVER, times.start, times.end);
}

/* jgfx's time past `room` ticks is left for a later call. */
static inline struct call_ticks take_ticks(int64_t room) {
    struct call_ticks ticks = {times.start / RECORD_TICK_NANOSECONDS,
                               times.end / RECORD_TICK_NANOSECONDS,
                               times.own / RECORD_TICK_NANOSECONDS};
    ticks.own = ticks.own < room ? ticks.own : room;
    times.was_invoked = false;
    times.total_own += ticks.own * RECORD_TICK_NANOSECONDS;
    times.own -= ticks.own * RECORD_TICK_NANOSECONDS;
    return ticks;
}

void call_times_record(uint64_t number) {
    /* A function that the driver lacks was never called. */
    if (!times.was_invoked)
        times.start = times.end = times.entered = end_own_stretch();
    stream_put_time(number, take_ticks(INT64_MAX));
    stretches_record();
}

void call_times_record_instant(uint64_t number) {
    int64_t end = times.end / RECORD_TICK_NANOSECONDS;
    stream_put_time(number, (struct call_ticks){end, end, 0});
}

int64_t call_times_enter_plain(void) {
    return clock_now(&times.clock);
}

bool call_times_invoke_plain(api_function real, struct call *call, struct call_ticks *ticks) {
    int64_t start = clock_now(&times.clock), idle = start - times.left;
    int64_t previous_end = times.end / RECORD_TICK_NANOSECONDS;
    int64_t reading = end_stretch(STRETCH_PROGRAM, times.left, start);
    call->info->invoke(real, call);
    times.own += reading + (times.plain_own < idle ? times.plain_own : idle > 0 ? idle : 0);
    times.start = start + reading;
    times.end = clock_now(&times.clock);
    *ticks = take_ticks(times.start / RECORD_TICK_NANOSECONDS - previous_end);
    times.left = times.end + end_stretch(STRETCH_DRIVER, times.start, times.end);
    times.own += times.left - times.end;
    return times.has_read = reading || times.left != times.end;
}

void call_times_leave_plain(int64_t entered) {
    if (times.has_read) {
        times.has_read = false;
        session_lock();
        stretches_record();
        session_unlock();
        return;
    }
    if (!entered)
        return;
    int64_t own = clock_now(&times.clock) - entered - (times.end - times.start);
    /* A thread that was held up meanwhile must not make the next calls look slow. */
    int64_t most = times.plain_own + times.plain_own / 4 + RECORD_TICK_NANOSECONDS / 2;
    times.plain_own = own < most ? own : most;
}

void call_times_announce_thread(void) {
    if (times.is_announced)
        return;
    char name[17] = "";
    times.is_announced = true;
    prctl(PR_GET_NAME, name);
    emit_jgfxThread(this_thread.id, thread_tid(), name);
}
