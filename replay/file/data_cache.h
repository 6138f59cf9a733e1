/* The chunks of bulk data that were unpacked last. While they are asked for in the file's order, as
 * when a replay restores its textures, other threads unpack the next few. */
#pragma once
#include "replay/file/capture.h"

/* Valid until the next call. NULL, with a notice, if the chunk is damaged. */
const struct bytes *data_cache_get(struct capture *capture, uint32_t number);
/* Must come before the file is closed. */
void data_cache_destroy(struct data_cache *cache);
