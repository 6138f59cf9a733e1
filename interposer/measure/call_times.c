#include "interposer/measure/call_times.h"
#include "core/record.h"
#include "emit.h"
#include "interposer/measure/clock.h"
#include "interposer/session.h"
#include "interposer/stream.h"
#include "interposer/tracker.h"
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

static _Thread_local struct thread_times {
    uint32_t epoch;
    bool is_announced, was_invoked;
    int64_t entered; /* when jgfx last took over, or 0 while the program runs */
    int64_t own;     /* not yet recorded */
    int64_t start, end;
    struct clock clock;
} times __attribute__((tls_model("initial-exec")));

void call_times_enter(void) {
    if (times.epoch != session.epoch)
        times = (struct thread_times){.epoch = session.epoch};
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

void call_times_record(uint64_t number) {
    /* A function that the driver lacks was never called. */
    if (!times.was_invoked) {
        call_times_leave();
        call_times_enter();
        times.start = times.end = times.entered;
    }
    stream_put_time(number, times.start / RECORD_TICK_NANOSECONDS,
                    times.end / RECORD_TICK_NANOSECONDS, times.own / RECORD_TICK_NANOSECONDS);
    times.was_invoked = false;
    times.own %= RECORD_TICK_NANOSECONDS;
}

void call_times_record_instant(uint64_t number) {
    stream_put_time(number, times.end / RECORD_TICK_NANOSECONDS,
                    times.end / RECORD_TICK_NANOSECONDS, 0);
}

void call_times_announce_thread(void) {
    if (times.is_announced)
        return;
    char name[17] = "";
    times.is_announced = true;
    prctl(PR_GET_NAME, name);
    emit_jgfxThread(this_thread.id, (GLuint)syscall(SYS_gettid), name);
}
