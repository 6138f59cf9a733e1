/* A large image's contents are saved when a call first needs them, so never if the frames clear or
 * overwrite it first. Saving late is always safe: no call has read what replay lacked till then. */
#pragma once
#include "core/api/call.h"

/* Just after the object's storage has been saved. True if its contents are left for later. */
bool unsaved_leave(enum object_kind kind, GLuint name, GLenum target);
/* The call that objects are being saved for, or NULL again. */
void unsaved_note_cause(const struct call *call);
void unsaved_before_call(const struct call *call);
/* Only for a call that succeeded. */
void unsaved_after_call(const struct call *call);
/* Before calls whose state jgfx will not see. */
void unsaved_save_all(void);
/* Whether a sampler could need one. Others are reached only after a change of framebuffer or test.
 */
bool unsaved_may_be_sampled(void);
