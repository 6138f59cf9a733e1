/* Reads a texture with glGetTexImage and its kin, which only desktop OpenGL has. They need no
 * complete texture, and no parameter or pixel transfer changes what they give. */
#pragma once
#include "core/gl/image.h"

/* One layer, as image_read gives it or as compressed blocks. Binds the texture. */
bool image_get(struct image_reader *reader, const struct image *image, bool as_blocks,
               struct bytes *pixels);
/* Makes a read framebuffer of the image, which the caller deletes. */
GLuint image_attach_for_reading(const struct image *image);
