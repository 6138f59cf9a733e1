/* How many invocations a dispatch runs. This needs the dispatch's context. */
#pragma once
#include "core/api/call.h"

struct dispatch {
    GLuint groups[3], local_size[3];
};

/* From the call's arguments, or an indirect dispatch's buffer. False if that cannot be read, or no
 * compute shader is in use. */
bool dispatch_read(const struct call *call, struct dispatch *dispatch);
/* The call that runs that many groups. */
struct call dispatch_call(const struct dispatch *dispatch);

/* Invocations along one axis. */
static inline int64_t dispatch_extent(const struct dispatch *dispatch, int axis) {
    return (int64_t)dispatch->groups[axis] * dispatch->local_size[axis];
}
