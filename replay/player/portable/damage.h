/* Which notices stand against each object, by the capture's names. */
#pragma once
#include "replay/player/state/state.h"

/* What else a notice can be about, as kinds of object. */
enum {
    DAMAGE_SURFACE = OBJECT_NONE,
    DAMAGE_LATER_DRAWS = OBJECT_BY_ENUM + 1,
    DAMAGE_NEXT_DRAW
};

uint64_t damage_key(const struct player *player, int kind, uint64_t name);
void damage_add(struct player *player, uint64_t key, struct notices *notices, uint32_t index);
void damage_inherit(struct player *player, uint64_t heir, uint64_t from);
bool damage_has_any(const struct player *player, int kind);
/* These add the draw being executed to one notice, and to all of an object's. */
void damage_count_draw(struct player *player, struct notices *notices, uint32_t index);
void damage_blame(struct player *player, int kind, uint64_t name);
