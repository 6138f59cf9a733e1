/* The SDL window, its GLES context and its input. On failure the reason is on stderr. */
#pragma once
#include "inspector/ui/bridge.h"
#include <SDL_keycode.h>

/* A key is an SDL keycode with these bits. */
#define KEY_CONTROL (1 << 28)
#define KEY_SHIFT (1 << 27)
/* These come in place of a key. The first is Escape in a text field. */
#define KEY_LEFT_FIELD (-1)
#define KEY_DROPPED_FILE (-2)

/* A `scale` of 0 stands for the display's, and a `size` of 0 for the usual one. */
struct window *window_create(const char *title, float scale, struct point size);
void window_set_title(struct window *window, const char *title);
void window_destroy(struct window *window);

/* The next press that no text field takes, or 0 when it is time to draw. Sleeps while nothing
 * happens. */
int window_next_key(struct window *window);
const char *window_dropped_file(const struct window *window);
/* Whether the user has given it another size than it opened with, short of maximizing it. */
bool window_was_resized(const struct window *window, struct point *size);
bool window_is_closed(const struct window *window);
/* The ui_ functions work between these two. */
void window_begin(struct window *window);
void window_end(struct window *window);

/* Has the window drawn again. Any thread may call it, with or without a window. */
void window_wake(void);
