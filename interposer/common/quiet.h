/* Keeps jgfx's own GL calls from showing in the program's errors and debug messages.
 * All of it is about the calling thread's context. */
#pragma once
#include "interposer/common/context.h"

/* Brackets calls that may raise errors or messages. These nest, and need the session's lock. */
void quiet_begin(void);
void quiet_end(void);
/* Learns what an open render condition does, and lifts it until quiet_end. In the range,
 * quiet_begin does that. */
void quiet_decide_condition(void);
/* Takes the error that the program's calls raised, and keeps it for its glGetError. */
GLenum quiet_collect_error(void);
/* What the program's glGetError returns, given the driver's answer. */
GLenum quiet_program_error(GLenum from_driver);
/* Every EGL call resets the thread's error, so jgfx calls this before making one of its own. */
void quiet_keep_egl_error(void);
/* After each of the program's EGL calls. */
void quiet_merge_egl_error(struct call *call);
/* Whether any context has an error kept. */
bool quiet_holds_errors(void);
void quiet_forget(struct context *context);
