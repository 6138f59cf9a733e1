/* Gives a draw copies of the buffer ranges that this driver cannot use where they lie, or as they
 * are laid out, and afterwards carries back what the shaders wrote. */
#pragma once
#include "replay/player/state/state.h"

void staging_begin(struct player *player, const struct call *call);
void staging_end(struct player *player);
/* Fills `*copy` with a range of `buffer`, first making it if it is 0. */
bool staging_copy_range(GLuint buffer, GLint64 offset, GLint64 size, GLuint *copy);
