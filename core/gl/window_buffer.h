/* The colour buffers of framebuffer 0. OpenGL ES has one name for them, and desktop OpenGL many. */
#pragma once
#include "core/api/gl.h"

/* A capture has a window's front buffer as a surface whose number is higher by this. */
#define FRONT_SURFACE_BASE 1000000000u

enum window_side {
    WINDOW_FRONT = 1 << 0,
    WINDOW_BACK = 1 << 1,
    WINDOW_OTHER = 1 << 2, /* the right eye's, or an auxiliary buffer */
};

/* The sides that a draw buffer's name stands for. A name of both eyes counts as the left one's. */
unsigned window_sides_of(GLenum buffer);
/* Those that draws reach. The window is bound for drawing. */
unsigned window_sides_drawn(void);
/* For the window that is bound to `target`: the back buffer's name, or if there is none the
 * front's. Attachment queries and glReadBuffer take it. */
GLenum window_color_buffer(GLenum target);
/* A pbuffer that stands for the window is bound. Turns a choice among the window's buffers into
 * that of its only one. False if that is chosen already. */
bool window_choose_only(bool is_read, GLenum *buffers, size_t count);
/* The window is bound for reading. Has that buffer read, or the front one, and returns the choice
 * to put back. */
GLenum window_read_begin(bool is_front);
void window_read_end(GLenum previous);
