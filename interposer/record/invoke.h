/* Makes the program's call on the driver, in the range or out of it. */
#pragma once
#include "interposer/common/routes.h"

/* By canonical call. All are NULL in a process that takes no part in the capture. */
extern const struct hook *invoke_hooks[CALL_COUNT];
/* The program has given GL a debug callback. */
extern _Atomic bool invoke_may_call_back;

void invoke_init(void);
/* The hook that applies to the call on this thread, or NULL. */
const struct hook *invoke_hook_for(const struct call *call);
/* Without hooks, and without the lock. */
void invoke_call(struct call *call);
/* Needs the session's lock, and lets go of it meanwhile. Returns the GL error that was raised. */
GLenum invoke_with_hooks(struct call *call);
