/* Replays OpenGL ES 1 on a compatibility context, which has all that the analyses need. */
#pragma once
#include "replay/player/call_forms.h"
#include "replay/player/state/state.h"

/* After check_call. */
void es1_translate(const struct player *player, struct call *call, union es1_room *room);

/* The arrays that a draw had converted, as they were. */
struct es1_arrays {
    uint64_t converted;
    struct vertex_attribute kept[VERTEX_ARRAY_COUNT - ARRAY_POSITION];
};

/* Makes client arrays of floats from those whose type desktop OpenGL does not take. Before
 * client_arrays_bind. False if one does not hold all that the draw reads; restore them either way.
 */
bool es1_convert_arrays(struct player *player, const struct call *draw, struct es1_arrays *arrays);
void es1_restore_arrays(const struct es1_arrays *arrays);
