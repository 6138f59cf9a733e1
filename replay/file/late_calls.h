/* A picture that the GPU delivered late, or bytes of a map that were looked at late, come in a call
 * that takes an earlier one's place. It is put there as the file is indexed, so that nothing else
 * need know. */
#pragma once
#include "replay/file/capture_index.h"

/* `in` holds the inputs of a call with that tag. False if it is damaged. */
bool late_calls_take(struct indexer *indexer, uint64_t distance, uint64_t tag, struct cursor in);
/* Whether this jgfxNotice only holds a place. If so, it is noted. */
bool late_calls_hold_place(struct indexer *indexer, const struct call *notice, uint32_t index);
/* Gives the notices whose places nothing took. */
void late_calls_finish(struct indexer *indexer);
