/* On a window that cannot encode sRGB, desktop OpenGL's GL_FRAMEBUFFER_SRGB does nothing. Every
 * 8-bit surface of Mesa's can, so there it is turned off around each action. */
#pragma once
#include "replay/player/state/state.h"

void encoding_begin_action(struct player *player, const struct call *call);
void encoding_end_action(void);
