/* Reads a texture with a compute shader. Unlike a draw, that needs no renderable format and adds
 * nothing to the program's queries or transform feedback. */
#pragma once
#include "core/image.h"

/* The texture is bound to the active unit, unfiltered, with image->level as its base level. */
bool image_sample(struct image_reader *reader, const struct image *image, struct bytes *pixels);
/* Whether the image may lie above the texture's base level. */
bool image_sample_names_level(const struct image *image);
