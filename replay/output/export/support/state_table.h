/* What image.c needs of jgfx's state table, which an exported program does without. Its own blits
 * run in a spare context, where no window rectangles are set. */
#pragma once

struct state_value {
    char unused;
};

#define window_rectangles_lift(kept) ((void)(kept), (void)gl_take_error())
#define window_rectangles_restore(kept) ((void)(kept))
