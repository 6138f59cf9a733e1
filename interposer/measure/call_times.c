#include "interposer/measure/call_times.h"
#include "core/format/record.h"
#include "emit.h"
#include "interposer/measure/clock.h"
#include "interposer/common/session.h"
#include "interposer/common/stream.h"
#include "interposer/track/tracker.h"
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Reading the clock is a third of what recording a plain call costs, so jgfx's own time is measured
 * for only one in this many. */
#define PLAIN_CALLS_A_MEASURE 64

static _Thread_local struct thread_times {
    uint32_t epoch;
    bool is_announced, was_invoked;
    int64_t entered; /* when jgfx last took over, or 0 while the program runs */
    int64_t own;     /* not yet recorded */
    int64_t start, end;
    int64_t total_own; /* recorded since call_times_take_own */
    int64_t plain_own; /* what a plain call takes, as last measured */
    uint32_t plain_calls;
    struct clock clock;
} times __attribute__((tls_model("initial-exec")));

void call_times_enter(void) {
    if (times.epoch != session.epoch)
        times = (struct thread_times){
            .epoch = session.epoch, .total_own = times.total_own, .clock = times.clock};
    if (!times.entered)
        times.entered = clock_now(&times.clock);
}

void call_times_leave(void) {
    if (times.entered)
        times.own += clock_now(&times.clock) - times.entered;
    times.entered = 0;
}

void call_times_invoke(api_function real, struct call *call) {
    if (!times.entered) {
        call->info->invoke(real, call);
        return;
    }
    times.start = clock_now(&times.clock);
    times.own += times.start - times.entered;
    call->info->invoke(real, call);
    times.was_invoked = true;
    times.entered = times.end = clock_now(&times.clock);
}

static struct call_ticks take_ticks(void) {
    struct call_ticks ticks = {times.start / RECORD_TICK_NANOSECONDS,
                               times.end / RECORD_TICK_NANOSECONDS,
                               times.own / RECORD_TICK_NANOSECONDS};
    times.was_invoked = false;
    times.total_own += ticks.own * RECORD_TICK_NANOSECONDS;
    times.own %= RECORD_TICK_NANOSECONDS;
    return ticks;
}

void call_times_record(uint64_t number) {
    /* A function that the driver lacks was never called. */
    if (!times.was_invoked) {
        call_times_leave();
        call_times_enter();
        times.start = times.end = times.entered;
    }
    stream_put_time(number, take_ticks());
}

void call_times_record_instant(uint64_t number) {
    int64_t end = times.end / RECORD_TICK_NANOSECONDS;
    stream_put_time(number, (struct call_ticks){end, end, 0});
}

int64_t call_times_enter_plain(void) {
    return times.plain_calls++ % PLAIN_CALLS_A_MEASURE ? 0 : clock_now(&times.clock);
}

struct call_ticks call_times_invoke_plain(api_function real, struct call *call) {
    int64_t start = clock_now(&times.clock), idle = start - times.end - times.own;
    call->info->invoke(real, call);
    times.own += times.plain_own < idle ? times.plain_own : idle > 0 ? idle : 0;
    times.start = start;
    times.end = clock_now(&times.clock);
    return take_ticks();
}

void call_times_leave_plain(int64_t entered) {
    if (!entered)
        return;
    int64_t own = clock_now(&times.clock) - entered - (times.end - times.start);
    /* A thread that was held up meanwhile must not make the next calls look slow. */
    int64_t most = times.plain_own + times.plain_own / 4 + RECORD_TICK_NANOSECONDS / 2;
    times.plain_own = own < most ? own : most;
}

int64_t call_times_take_own(void) {
    int64_t own = times.total_own;
    times.total_own = 0;
    return own;
}

void call_times_announce_thread(void) {
    if (times.is_announced)
        return;
    char name[17] = "";
    times.is_announced = true;
    prctl(PR_GET_NAME, name);
    emit_jgfxThread(this_thread.id, (GLuint)syscall(SYS_gettid), name);
}
