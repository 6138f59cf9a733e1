/* The pixels of an "image" or "picture" answer: their exact values, and how they look. */
#pragma once
#include "inspector/client/worker.h"
#include "inspector/ui/renderer.h"

enum encoding {
    ENCODING_RGBA8,
    ENCODING_FLOAT,
    ENCODING_INT,
    ENCODING_UINT
};

/* Which values are shown as black and white. */
struct range {
    enum {
        RANGE_USUAL, /* 0 to 1 for colours; depth, stencil and integers are fitted */
        RANGE_FITTED,
        RANGE_GIVEN
    } kind;
    double black, white; /* if given */
};

struct image {
    int width, height;
    enum encoding encoding;
    char channels[5];
    int stride;      /* values stored for each pixel: 4, or 1 for depth, stencil and red */
    void *values;    /* NULL in a thumbnail */
    uint8_t *colors; /* RGBA, until they are in the texture */
    struct range range;
    double black, white; /* the values shown as those colours */
    struct texture texture;
};

/* Both make a struct image. A thumbnail is small, and keeps no values. */
extern const struct digest image_digest, thumbnail_digest;

void image_set_range(struct image *image, struct range range);
/* Returns RGBA bytes as they are shown, for the caller to free; NULL without memory. */
uint8_t *image_paint(struct image *image);
/* Needs the GL context. The name is 0 if the image is too large for this GPU. */
struct texture *image_texture(struct image *image);
/* As in: R 255  G 128  B 0. The origin is the top left. */
struct phrase image_describe_pixel(const struct image *image, int x, int y);
