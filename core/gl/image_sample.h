/* Reads a texture with a compute shader. Unlike a draw, that needs no renderable format and adds
 * nothing to the program's queries or transform feedback. */
#pragma once
#include "core/gl/image.h"

/* The texture is bound to the active unit, unfiltered, and complete from its base level to the
 * image. */
bool image_sample(struct image_reader *reader, const struct image *image, struct bytes *pixels);
