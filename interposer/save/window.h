/* Shared by the files that save windows. */
#pragma once
#include "interposer/common/context.h"

/* Writes the jgfxSurface for one of its buffers, all of whose contents are then unsaved. */
void window_announce(struct surface *surface, bool is_front);
/* For the colours of the surface that is current for reading. True if they come of a swap and need
 * no saving here: replay has them already, or they will be written late. */
bool window_settle_swapped(const struct surface *surface);
/* For a call that uses a framebuffer. */
bool window_is_drawn_by(const struct call *call);
bool window_is_read_by(const struct call *call);
