/* The pixels of an "image" or "picture" answer: their exact values, and how they look. */
#pragma once
#include "core/protocol/pixels.h"
#include "inspector/client/worker.h"
#include "inspector/ui/viewer.h"
#include "inspector/ui/widgets.h"

struct image {
    struct pixels pixels; /* a thumbnail has no values */
    uint8_t *colors;      /* RGBA, until they are in the texture */
    struct display_range wanted, range;
    struct texture texture;
};

/* Both make a struct image. A thumbnail is small, and keeps no values. */
extern const struct digest image_digest, thumbnail_digest;

void image_set_range(struct image *image, struct display_range wanted);
/* Returns RGBA bytes as they are shown, a pixel for each square of `step` pixels a side. The caller
 * frees them. NULL without memory. */
uint8_t *image_paint(const struct image *image, int step);
/* As large as fits, in the middle of `area`. */
void image_draw_fitted(struct image *image, struct rect area, bool is_flipped);
/* Draws it through the viewer. False, after saying so there, if it is too large for this GPU. */
bool image_view(struct image *image, struct viewer *viewer, struct rect area, bool is_flipped);
/* After that: the place and value of the pixel under the pointer. False if there is none. */
bool image_draw_readout(const struct image *image, const struct viewer *viewer, struct rect line);
/* Needs the GL context. The name is 0 if the image is too large for this GPU. */
struct texture *image_texture(struct image *image);
/* As in: R 255  G 128  B 0. The origin is the top left. */
struct phrase image_describe_pixel(const struct image *image, int x, int y);
