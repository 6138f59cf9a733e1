/* Makes the program's call on the driver, in the range or out of it. */
#pragma once
#include "interposer/common/routes.h"

/* By canonical call. All are NULL in a process that takes no part in the capture. */
extern const struct hook *invoke_hooks[CALL_COUNT];
/* The program has given GL a debug callback. */
extern _Atomic bool invoke_may_call_back;

/* While a twin is followed in a named call's place. */
struct stand_in {
    struct call *twin, *named; /* with no `named`, the twin is the program's call */
    int shared_args;           /* the last ones, which hooks may have changed */
    GLenum error;
};

extern _Thread_local struct stand_in *invoke_stand_in __attribute__((tls_model("initial-exec")));

/* The named call that `call` stands for, or NULL. */
static inline struct call *invoke_named_call(const struct call *call) {
    return invoke_stand_in && invoke_stand_in->twin == call ? invoke_stand_in->named : NULL;
}

void invoke_init(void);
/* The hook that applies to the call on this thread, or NULL. */
const struct hook *invoke_hook_for(const struct call *call);
/* Without hooks, and without the lock. */
void invoke_call(struct call *call);
/* Needs the session's lock, and lets go of it meanwhile. Returns the GL error that was raised. */
GLenum invoke_with_hooks(struct call *call);
