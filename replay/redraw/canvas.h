/* A stencil image in which redraws leave their `marks`, so that one read serves eight of them. */
#pragma once
#include "replay/redraw/redraw.h"

/* Belongs to the context that made it. */
struct canvas {
    struct image image; /* its name is 0 until canvas_init */
    struct image_reader reader;
    GLuint framebuffer, colors;
    bool is_flipped;
    struct bytes texels;
};

void canvas_init(struct canvas *canvas, int width, int height);
/* Has it break ties as the draw framebuffer does, where the driver offers that. It must be of that
 * framebuffer's size. */
void canvas_imitate_target(struct canvas *canvas);
/* Gives it an image of floats that takes one draw buffer's colours. Only on the desktop. */
void canvas_add_colors(struct canvas *canvas, int buffer);
/* Takes those marks from a box, or for NULL from all of it. */
void canvas_clear(const struct canvas *canvas, const struct action *action, const struct box *box,
                  uint8_t marks);
/* The marks of each pixel of a box inside it, bottom row first, or NULL. */
const uint8_t *canvas_read(struct canvas *canvas, struct box box);
/* Leaves it zeroed. */
void canvas_finish(struct canvas *canvas);
