/* A stencil image in which redraws leave their `marks`, so that one read serves eight of them. */
#pragma once
#include "replay/redraw/redraw.h"

/* Belongs to the context that made it. */
struct canvas {
    struct image image; /* its name is 0 until canvas_init */
    struct image_reader reader;
    GLuint framebuffer;
    struct bytes texels;
};

void canvas_init(struct canvas *canvas, int width, int height);
void canvas_clear(const struct canvas *canvas, const struct action *action);
/* The marks of each pixel, bottom row first, or NULL. */
const uint8_t *canvas_read(struct canvas *canvas);
/* Leaves it zeroed. */
void canvas_finish(struct canvas *canvas);
