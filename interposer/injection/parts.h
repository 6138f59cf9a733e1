/* libjgfx-injection.so. CUPTI starts threads and brings libraries along, which the preloaded
 * library must not, so all that touches it is here. */
#pragma once
#include "interposer/common/injection.h"

/* Goes between a problem and its remedy. */
#define LACKS ", so the capture has no kernels or copies. "

/* activity.c. Call it once. It tells the host if it fails. */
void activity_start(const struct injection_host *host);

/* find.c: opens the machine's own CUPTI. NULL, with a sentence in `problem`, on failure. */
void *cupti_open(const char **problem);

/* spans.c. False for a record of another kind, or one without times. The span's times are CUPTI's,
 * and its texts last until the next call; one thread at a time may call. */
bool span_from_record(const void *record, struct event *event);
