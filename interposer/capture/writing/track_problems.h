/* Tells the user, and the file, why a capture lacks NVTX's ranges or CUDA's work. */
#pragma once
#include "core/format/writer.h"
#include "interposer/common/channel.h"

/* Says each one once. Call it at each turn. */
void track_problems_tell(const struct channel *channel);
/* As a file ends. */
void track_problems_describe(const struct channel *channel, struct writer *writer);
