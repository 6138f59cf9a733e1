/* A frame's picture. The recorder and the player read it in the same way, so the two compare. */
#pragma once
#include "core/base/bytes.h"

/* Reads RGBA8 rows, bottom first, from the window or else from the bound read framebuffer.
 * Runs between bindings_enter and bindings_leave. */
bool picture_read(bool is_window, int width, int height, struct bytes *pixels);
bool picture_read_window(bool is_front, int width, int height, struct bytes *pixels);
