/* A hash of all that a frame's replay can be seen to produce. */
#pragma once
#include "replay/query/query.h"

/* Of its picture, what it reads back, and the images and buffers that its draws write. The
 * workspace must have a player. */
uint64_t outputs_hash_frame(struct workspace *workspace, const struct frame *frame, uint64_t seed);
