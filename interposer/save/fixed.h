/* Saves what only fixed-function contexts have. In others, these do nothing. */
#pragma once
#include "core/api/call.h"

/* It must come first, while replay's context has all else at its initial value. */
void save_fixed_state(void);
/* Just before the program binds an ARB program. */
void save_assembly(GLenum target, GLuint name);
/* After any call: what has come off an attribute stack that was pushed before the range. */
void save_popped_state(const struct call *call, GLenum error);
/* Before any call, if it is the first to need what the accumulation buffer holds. */
void save_accumulation(const struct call *call);
/* When another context has been recorded since this one: it may have changed them. */
void save_shared_framebuffers(void);
/* No other context can read them, so one that has an image leaves a notice. */
void save_es1_default_textures(void);
/* In an ES 1 context, runs an object's saver in another context. False if it need not. */
bool save_outside_es1(enum object_kind kind, GLuint name, void (*save)(GLuint name));
