/* A draw that can read all of a large ring would have it hashed whole each time. But a program must
 * leave what a draw reads as it is until it has waited for that draw. So such a map is hashed once,
 * before the next wait, and the reader of the capture moves the changes back before those draws. */
#pragma once
#include "interposer/save/mapping.h"

/* For a call that only reads those bytes of the map. True if they will be recorded later. */
bool late_writes_take(struct mapping *mapping, GLint64 start, GLint64 size);
/* Records all that is due. Needs no context. */
void late_writes_settle(void);
/* Whether that must come before the call. */
bool late_writes_end_at(const struct call *call);
