/* --reference-draws: stores what each draw, clear and blit left in the buffers that it writes. */
#pragma once
#include "core/api/call.h"

/* Just after the call, under the session's lock. `number` is the draw that gets the results. */
void draw_results_record(const struct call *call, uint64_t number);
