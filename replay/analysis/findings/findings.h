/* Looks through frames for mistakes and waste. */
#pragma once
#include "replay/player/player.h"
#include <jansson.h>

/* The fields of the "findings" answer, or NULL without memory. Leaves the player reset. */
json_t *findings_collect(struct player *player, const struct frame *first, size_t count,
                         bool checks_shaders);
