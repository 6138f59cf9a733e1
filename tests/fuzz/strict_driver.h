/* Stands in for a driver in the fuzzer. A real one is built without the sanitizers, so its reads
 * past a buffer would go unseen; this one touches the last byte that GL's rules say a call uses. */
#pragma once
#include "core/api/call.h"

/* Resets its state, and points `gl` at it. */
void strict_driver_start(void);
void strict_driver_run(const struct call *call);

/* These two stand in front of a real driver instead, and go by its state. */

void strict_driver_watch_uploads(void);
/* Touches the draw's indices, and the first and the last byte that it takes from a client array. */
void strict_driver_draw(const struct call *call);
