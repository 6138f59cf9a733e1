/* --gpu-times: times each draw on the device. Timestamps are used because they nest inside the
 * program's own TIME_ELAPSED queries. Everything here is about the calling thread's context. */
#pragma once
#include "core/api/call.h"

/* Without the session's lock: waits for the GPU if results must be collected before `call`. */
void draw_timer_wait_if_due(const struct call *call);
/* Tightly around every call of the program's, with or without the lock. */
void draw_timer_start(void);
void draw_timer_stop(struct call *call);
/* Whether the call could read a GL_GPU_DISJOINT_EXT flag that jgfx took and keeps for it. */
bool draw_timer_watches(const struct call_info *info);

/* The rest need the lock. */

/* Writes the results that were waited for. */
void draw_timer_collect(void);
/* Has the coming call timed. */
void draw_timer_arm(void);
/* Says which draws the call that was timed stands for. */
void draw_timer_record(uint64_t first, uint32_t count, bool is_multi_draw);
/* The calling thread has ended a frame, or begun the range. */
void draw_timer_note_frame_thread(void);
