/* Waiting for the driver without the work of QUIRK_FLUSH_COPIES_SURFACE. */
#pragma once
#include "core/api/gl.h"

/* glFinish. */
void finish_drawing(void);
/* Binds an empty framebuffer where the window would be copied, and returns it; else 0. Deleting
 * it brings the window back. */
GLuint finish_hide_window(void);
