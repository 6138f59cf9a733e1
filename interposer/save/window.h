/* Shared by the files that save windows. */
#pragma once
#include "interposer/common/context.h"

/* Writes the jgfxSurface for one of its buffers, all of whose contents are then unsaved. */
void window_announce(struct surface *surface, bool is_front);
/* For a call that uses a framebuffer. */
bool window_is_drawn_by(const struct call *call);
bool window_is_read_by(const struct call *call);
