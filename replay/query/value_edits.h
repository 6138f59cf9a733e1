/* The "set" of the "edits" query. */
#pragma once
#include "replay/player/overrides.h"
#include "replay/query/query.h"

/* Fills an array of struct override, which is to be finished also after a failure. */
bool value_edits_read(struct workspace *workspace, struct bytes *overrides);
/* Replays until each of the player's has been set once, and gives the answer's list. */
json_t *value_edits_try(struct player *player, struct bytes overrides);
