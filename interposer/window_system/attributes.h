/* The lists of pairs that contexts and surfaces are made with. Each runs up to the key `end`, and
 * may be NULL. */
#pragma once
#include "core/api/call.h"

int32_t attributes_find(const int32_t *list, int32_t end, int32_t key, int32_t fallback);
/* Gives the call, for its last argument, a copy of that list in which `key` is not set. */
void attributes_drop(struct call *call, int32_t end, int32_t key);
/* After the call, whether or not anything was dropped. */
void attributes_restore(struct call *call);
