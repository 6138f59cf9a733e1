/* EXT_draw_transform_feedback draws as many vertices as a feedback object last took, perhaps before
 * the range. The capture holds the plain draw that this came to. */
#pragma once
#include "core/api/call.h"

/* After `call` has succeeded. False if it is another call, or with a notice. */
bool feedback_draw_resolve(const struct call *call, struct call *draw);
