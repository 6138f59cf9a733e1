/* Puts saved pixels back: by upload where GL has one, else by a copy, a blit or a draw. This binds
 * objects, as core/gl/image.h does. It knows no player, so that exported programs can carry it. */
#pragma once
#include "core/gl/image.h"

/* Whether `size` bytes hold one layer and sample of the image. */
bool image_write_fits(const struct image *image, size_t size);
/* Any other write changes state, and so runs in a spare context. */
bool image_write_is_direct(const struct image *image);
/* As this driver stores the image; at least 1. */
int image_write_sample_count(const struct image *image);
/* `samples` is a mask of those to write. `data` may be changed. */
bool image_write(const struct image *image, GLbitfield samples, void *data, size_t size);
/* Gives each sample of `samples` the pixels of a plain image. Runs in a spare context. */
bool image_write_spread(const struct image *plain, const struct image *samples);
