/* What a dispatch runs and writes. The player must be just after it. */
#pragma once
#include "core/gl/dispatch.h"
#include "replay/player/player.h"
#include <jansson.h>

/* An image that a dispatch's shader writes. The texture's name is the host's. */
struct written_image {
    GLuint texture;
    int level, layer; /* the first, if it has all layers */
    char uniform[96];
};

/* The first in the shader's text. False if it writes none, or the last call was no dispatch. */
bool dispatches_find_image(struct player *player, struct written_image *image);
/* The global x, y and z of the one with this number, counted along x first. */
json_t *dispatches_describe_invocation(const struct dispatch *dispatch, uint32_t number);
/* The "dispatch" of a "state" answer, which is null if the last call was no dispatch. */
json_t *dispatches_describe(struct player *player);
