/* OpenEXR images. exr_none.c stands in where the library is missing. */
#pragma once
#include "core/base/bytes.h"
#include "core/base/error.h"

struct exr_image {
    int width, height;
    const char *channels; /* a letter for each, as in the protocol */
    enum {
        EXR_AS_FLOAT,
        EXR_AS_HALF,
        EXR_AS_UINT
    } storage;
    const void *values; /* floats, or for EXR_AS_UINT 32-bit integers; the top row first */
};

bool exr_is_built_in(struct error *error);
/* Appends the file's bytes. */
bool exr_make(const struct exr_image *image, struct bytes *file, struct error *error);
