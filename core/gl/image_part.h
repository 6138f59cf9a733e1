/* Reads a rectangle of an image. As all of image.h, it needs bindings_enter. */
#pragma once
#include "core/gl/image.h"

/* As image_read, for a rectangle inside the image, from the bottom left. The work is the
 * rectangle's, except for an image that can be neither attached nor copied. */
bool image_read_part(struct image_reader *reader, const struct image *image, int x, int y,
                     int width, int height, struct bytes *pixels);

/* image_read.c: the same with glReadPixels, where that is exact. `part` is the image, with the
 * rectangle's size. */
bool image_read_pixels_at(const struct image *part, int x, int y, struct bytes *pixels);
