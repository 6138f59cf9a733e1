/* Measures the recorded calls: their times always, and what the capture's options add. */
#pragma once
#include "core/api/call.h"

/* The numbers of the draws that a call stands for: itself, a multi-draw's single draws, or none. */
struct recorded_draws {
    uint64_t first, last;
    uint32_t count;
};

/* Without the session's lock, as a call reaches jgfx inside the range. */
void measure_enter(const struct call *call);
/* Makes the program's call, in the range or out of it. */
void measure_invoke(api_function real, struct call *call);

/* The rest need the lock, and come in this order. */

/* Once the call's inputs are written. */
void measure_before_call(const struct call *call, uint64_t number);
/* Once its result is. */
void measure_after_call(const struct call *call, uint64_t number, GLenum error);
void measure_single_draw(uint64_t number);
/* Once all else that belongs to a successful call is. */
void measure_after_draws(const struct call *call, struct recorded_draws draws);
