/* Gives uniforms the values of the initializers that a repair took away. */
#pragma once
#include "replay/player/state/state.h"
#include "replay/glsl/repair.h"

/* Fills in the repair's `initial_values`, for `program`, which is linked from it. */
void initial_values_work_out(struct player *player, GLuint program, struct repair *repair);
/* After a link. False if some are not known. */
bool initial_values_set(const struct player *player, GLuint program, const struct repair *repair);
