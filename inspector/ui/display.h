/* The window system: which one, its scale and its clipboard. */
#pragma once
#include <stdbool.h>

/* Starts SDL's video on each window system in turn, until `open` succeeds there. That must undo its
 * work when it fails, and leave the reason in SDL's error. On failure the reason is on stderr. */
bool display_open(bool (*open)(void *data), void *data);
void display_close(void);
void display_copy(const char *text);
/* It lasts until the next one. */
const char *display_paste(void);
bool display_is_wayland(void);
/* Window coordinates for each point that the user has asked for, or that suit the screen. */
float display_zoom(void);
