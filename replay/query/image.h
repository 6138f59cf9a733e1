/* The image that a request names. */
#pragma once
#include "replay/query/query.h"

/* Finds the request's "texture", "renderbuffer" or "attachment", and describes it in `answer`.
 * Sets the error if it fails. Needs bindings_enter. */
bool query_find_image(struct workspace *workspace, struct image *image, json_t *answer);
/* As image_read, but leaves the program's context as it is. */
bool query_read_image(struct player *player, const struct image *image, struct bytes *pixels);
/* Puts what query_read_image gave into the payload, and describes it in `answer`. */
bool query_encode_image(struct workspace *workspace, const struct image *image,
                        const struct bytes *pixels, json_t *answer);
