/* Compares an image from the replay with the device's. */
#pragma once
#include "core/gl/image.h"
#include "replay/query/query.h"

struct comparison {
    /* To be set. */
    int tolerance;
    bool is_stencil;          /* of an image that has depth too */
    struct bytes *difference; /* if not NULL, gets a picture of the result: RGBA8, top row first */
    /* Differences are in 255ths, rounded up. */
    size_t pixels, differing, over_tolerance;
    int largest;
};

/* The request's "tolerance". Sets the error if it is out of range. */
bool compare_tolerance(struct workspace *workspace, int *tolerance);
/* Both are tight rows in the image's format and type, bottom first. False without memory. */
bool compare_images(struct comparison *comparison, const struct image *image, const uint8_t *ours,
                    const uint8_t *theirs);
/* Adds "verdict" and the counts. */
json_t *compare_describe(json_t *into, const struct comparison *comparison);
