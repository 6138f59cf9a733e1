/* What the picture panel lays over a render target. */
#pragma once
#include "inspector/model/inspector.h"
#include "inspector/ui/viewer.h"

/* Cuts the menu off the right of a toolbar. */
void overlay_draw_menu(struct rect *line);
/* After viewer_draw, with the same area. */
void overlay_draw(struct inspector *inspector, const struct viewer *viewer, struct rect area);
/* A shortcut: the next overlay, or with Shift the one before. */
void overlay_handle_key(struct inspector *inspector, int key);
