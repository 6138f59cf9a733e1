/* Sets malloc up for --last, which frees and makes large blocks all the time. The first touch of a
 * page costs ten times what copying into it does, so pages are kept, and taken early. */
#pragma once
#include <stdint.h>

void heap_init(void);
/* After each allocation. `held` is how much is in use, and `limit` the most that will be. */
void heap_follow(uint64_t held, uint64_t limit);
