/* The "shaders" of the "edits" query. */
#pragma once
#include "replay/query/query.h"
#include "replay/player/replacements.h"

/* Whether the list is well formed. Changes nothing. */
bool shader_edits_check(struct workspace *workspace);
/* Takes the place of the player's replacements. Gives the answer's list, or NULL, after which the
 * player has none. */
json_t *shader_edits_apply(struct workspace *workspace);
/* {"call", "stage", "program", "applied", "errors", "unset"} */
json_t *shader_edits_describe(const struct replacement *replacement);
