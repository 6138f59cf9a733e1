/* The little that jgfx needs of X, from the libraries that the program has loaded. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

/* Before the rest, and without the session's lock: it waits for the dynamic loader. */
void x11_load(void);
/* Whether XInitThreads has been called, by the program or by Xlib itself. */
bool x11_has_locks(void);
/* These two use the program's connection, so they are only for the end of its own call on it. */
void x11_sync(void *display);
/* Has XCloseDisplay call `closing` first. */
void x11_watch_close(void *display, int (*closing)(void *display, void *codes));
/* Asks over a connection of its own, so any thread may at any time. False if there is no such
 * window or pixmap any more, or the server refuses. */
bool x11_query_size(void *display, uintptr_t drawable, int32_t *width, int32_t *height);
