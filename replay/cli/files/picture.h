/* Writes an answer's pixels in the format that the path's extension names. */
#pragma once
#include "replay/cli/png.h"

#define PICTURE_FILE "FILE[.png|.exr|.npy]"

/* As png_parse_options, but refuses what does not go with the file in "output". */
bool picture_parse_options(const json_t *request, struct png_options *options);
/* Whether that file gets true values, and not the colours of a PNG. */
bool picture_holds_values(const char *path);
/* Adds the path to the answer as "output", and for a PNG as "png" too. Says why if it fails. */
bool picture_write(const char *path, json_t *answer, const struct bytes *payload,
                   struct png_options options);
