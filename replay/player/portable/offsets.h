/* Takes buffer offsets that are too finely aligned for this driver. A block's binding starts a
 * little early, and a buffer texture gets a buffer of its own; staging.c supplies each draw. */
#pragma once
#include "replay/player/state/state.h"

struct moved_texture_buffer {
    GLuint buffer, copy; /* `buffer` is 0 once the program has deleted it */
    GLint64 offset, size;
};

void offsets_adapt(struct player *player, struct call *call);
/* How many bytes before the program's offset the binding starts. */
GLint64 offsets_remainder(const struct player *player, GLenum target, GLuint index);
/* Before an object is deleted. */
void offsets_forget(struct player *player, enum object_kind kind, GLuint name);
