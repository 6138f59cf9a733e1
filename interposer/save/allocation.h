/* Writes the calls that give the bound texture its storage, with no contents. */
#pragma once
#include "core/api/texture_target.h"
#include "core/gl/image.h"

/* One level, or one face of it. */
void save_allocate_level(const struct image *image, const struct texture_target *target);
/* `image` is level 0. */
void save_allocate_immutable(const struct image *image, GLint levels);
