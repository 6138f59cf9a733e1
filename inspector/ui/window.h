/* The SDL window, its GLES context and its input. On failure the reason is on stderr. */
#ifndef INSPECTOR_WINDOW_H
#define INSPECTOR_WINDOW_H

#include <stdbool.h>

/* A `scale` of 0 stands for the display's. */
struct window *window_create(const char *title, float scale);
void window_destroy(struct window *window);

/* The SDL keycode of the next press, or 0 when it is time to draw. Sleeps while nothing happens. */
int window_next_key(struct window *window);
bool window_is_closed(const struct window *window);
/* The ui_ functions work between these two. */
void window_begin(struct window *window);
void window_end(struct window *window);

/* Has the window drawn again. Any thread may call it, with or without a window. */
void window_wake(void);

#endif
