/* What SDL 2 gets wrong on Wayland. */
#pragma once
#include <stdbool.h>

struct wl_display;

/* Whether a compositor answers and offers no seat, which SDL 2.26 crashes on. */
bool wayland_lacks_seat(void);

/* A compositor takes a new selection only with the number of a newer input event than the last
 * one's. SDL keeps none from a key with Ctrl, so its Ctrl+C is ignored unless a click came first.
 * These take its place, on SDL's connection. */
void wayland_clipboard_open(struct wl_display *display);
void wayland_clipboard_close(void);
/* False unless the clipboard is open. */
bool wayland_copy(const char *text);
/* What this window copied, while that is the selection; else NULL. SDL would wait for itself. */
const char *wayland_copied(void);
