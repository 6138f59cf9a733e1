/* Splits each thread's time into the driver's, jgfx's own, and the rest, which is the program's. */
#pragma once
#include "interposer/common/stream.h"

/* The time between these is jgfx's own. Entering twice counts from the first. */
void call_times_enter(void);
void call_times_leave(void);
/* Makes the call, whose time is the driver's. */
void call_times_invoke(api_function real, struct call *call);

/* Reading the clock is a third of what recording a plain call costs, so jgfx's own time is measured
 * for only one in this many. */
#define PLAIN_CALLS_A_MEASURE 64

/* The same three for a plain call, once the thread has recorded another call in this range. The
 * first is for the calls that are measured. The last takes what it gave, or 0, and is needed only
 * after it or if the second returned true. */
int64_t call_times_enter_plain(void);
bool call_times_invoke_plain(api_function real, struct call *call, struct call_ticks *ticks);
void call_times_leave_plain(int64_t entered);
/* glFinish, between entering and leaving. It waits for the program's drawing, so a frame counts it
 * as the GPU's time and not as jgfx's. */
void call_times_await_gpu(void);
/* The same for any other way to wait. */
void call_times_wait_in(void (*wait)(void));
/* When the driver got the thread's latest call, and when it returned. */
int64_t call_times_latest(bool wants_end);

/* Nanoseconds. The last two are 0 outside the range. */
struct frame_end_times {
    int64_t end, own, gpu_wait;
};

/* The thread's latest call has ended a frame. */
struct frame_end_times call_times_end_frame(void);
/* In place of entering, on the thread that begins a range. Returns whether the frame before it was
 * recorded too. */
bool call_times_begin_range(void);

/* The rest write to the capture, under the session's lock. */

/* The thread's latest call, with jgfx's time since the one before it returned. */
void call_times_record(uint64_t number);
/* A call that stands for part of the latest, and takes no time of its own. */
void call_times_record_instant(uint64_t number);
/* The kernel's id and name for the thread, once in each range. */
void call_times_announce_thread(void);
