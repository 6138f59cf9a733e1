/* The uniforms and the state among the user's edits, and the one that is being typed. */
#pragma once
#include "inspector/model/inspector.h"

/* Opens the line for editing one of the selected draw's values. `program` is the one of the
 * state's that it belongs to, or NULL. */
void value_edits_open(struct inspector *inspector, const char *name, const json_t *value,
                      const json_t *program);
/* Sets the value as it has been typed, in place of any earlier edit of it for that draw. */
void value_edits_apply(struct inspector *inspector);
/* Whether it has been set for that draw, and taking that back. */
bool value_edits_can_reset(const struct inspector *inspector);
void value_edits_reset(struct inspector *inspector);
/* Call this in every pass. It takes back an edit that a worker has refused, and keeps the reason.
 */
void value_edits_update(struct inspector *inspector);
/* For an item of "set", as in: tint = 1, 0, 0, 1 in draw 3 of frame 100 */
struct phrase value_edits_describe(const json_t *item);
