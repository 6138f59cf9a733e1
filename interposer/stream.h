/* Writes records to the ring, under the session's lock. The generated emit_* functions write the
 * calls that restore state; they reach the driver only at replay. */
#pragma once
#include "core/call.h"
#include "core/notice.h"

/* Measures the call's data and writes its inputs. Returns its number, for stream_put_result. */
uint64_t stream_put_call(struct call *call);
void stream_put_result(struct call *call, uint64_t number, GLenum error);
/* Each subject is noted once. */
void stream_notice(enum notice notice, const char *subject);
void stream_object_notice(enum notice notice, enum object_kind kind, GLuint name);
void stream_finish(void);
