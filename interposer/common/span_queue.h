/* Takes the events of threads that must not wait for the session's lock, which jgfx holds for as
 * long as it reads a picture, and which their caller may hold already. */
#pragma once
#include "core/format/event.h"
#include <stdatomic.h>

/* Since when events are wanted, or 0. Under --last that lasts from one segment into the next. */
extern _Atomic int64_t span_queue_since;

/* These two may be called under any lock but each other's. The second writes what waits, if the
 * session's lock is free. */
void span_queue_add(const struct event *event);
void span_queue_offer(void);
/* Counts a span that there was no room for. */
void span_queue_note_loss(void);
/* Needs the session's lock. */
void span_queue_write(void);
