/* Replays on a driver unlike the device's. Each fix is one file here, and does nothing on a driver
 * that needs none. Calls come with the host's names, once they have been checked. */
#pragma once
#include "core/gl/buffer.h"
#include "core/gl/uses.h"
#include "replay/player/portability.h"
#include "replay/player/state/state.h"

#define PORTABLE_MAX_PROGRAMS 6

/* Rewrites the call for this driver. False if nothing is left to do. */
bool portable_adapt(struct player *player, struct call *call);
/* Before the player executes a pseudo-call. False if nothing is left to do. */
bool portable_adapt_pseudo_call(struct player *player, const struct call *call);
/* Around a draw, clear, blit or dispatch. */
void portable_begin_action(struct player *player, const struct call *call);
void portable_end_action(struct player *player);
/* Brings the program's objects up to date, for a query. Changes nothing in what follows. */
void portable_settle(struct player *player);
/* Before an object is deleted. */
void portable_forget(struct player *player, enum object_kind kind, GLuint name);
/* Before the groups are destroyed. */
void portable_reset(struct player *player);
void portable_finish_group(struct portable_group *group);

/* Shared among the fixes. */

/* The programs that a draw or a dispatch would run. */
int portable_programs(bool is_compute, GLuint programs[PORTABLE_MAX_PROGRAMS]);
/* What the call changes; its kind is OBJECT_NONE if that is the context's own state. */
struct use portable_changed_object(const struct call *call);
/* The object that is bound to a texture, cube face, renderbuffer, framebuffer or buffer target. */
struct use portable_bound_object(GLenum target);
