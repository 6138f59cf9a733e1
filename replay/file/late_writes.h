/* Turns the jgfxLateWrite calls into a jgfxMappedWrite at the place that they are meant for, so
 * that nothing else that reads a capture need know them. */
#pragma once
#include "replay/file/capture_index.h"

/* For the latest call. False if it is damaged. */
bool late_writes_take(struct indexer *indexer, const struct call *call, uint32_t index);
/* Gives a notice for the places that no data came for. */
void late_writes_finish(struct indexer *indexer);
