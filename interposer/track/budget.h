/* Bounds, in bytes, on what the library keeps in the program's memory. They come to 23 MiB, and to
 * 31 with the ring. Display lists, of which the driver holds a copy too, have theirs beside that.
 * Everything here needs the session's lock. */
#pragma once
#include "core/base/map.h"

#define LISTS_BOUND ((size_t)64 << 20)
#define LISTS_BOUND_TEXT "64 MiB"

enum budget {
    BUDGET_PROGRAMS, /* shader source, and what else went into links */
    BUDGET_OBJECTS,  /* what is known of contexts, surfaces and all other objects */
    BUDGET_CONTENTS, /* of deleted buffers */
    BUDGET_RANGE,    /* what the range being recorded has saved */
    BUDGET_LISTS,
    BUDGET_COUNT,
};

bool budget_has_room(enum budget budget, size_t size);
/* False if there is no room. The caller goes without, and every capture from then on says so. */
bool budget_take(enum budget budget, size_t size);
void budget_give_back(enum budget budget, size_t size);
/* For a caller that has had to go without, though it was not refused. */
void budget_note_loss(enum budget budget);

/* As map_put and map_finish, for a map whose room counts against the budget. */
bool budget_put(enum budget budget, struct map *map, uint64_t key, uint64_t value);
void budget_finish_map(enum budget budget, struct map *map);

/* Writes the notices for what has been lost so far. */
void budget_begin_range(void);
/* Whether the range had better end, so that its tables start afresh. */
bool budget_range_is_heavy(void);
