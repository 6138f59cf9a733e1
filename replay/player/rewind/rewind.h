/* Makes seeks cheap over calls that have run once. docs/architecture.md describes the method.
 * Everything here may be called whether or not the player has a history. */
#pragma once
#include "replay/player/state/state.h"

#define REWIND_DEFAULT_BUDGET ((size_t)256 << 20)

/* Starts a history. The player must be at the start of a range, with nothing run. */
void rewind_begin(struct player *player);
/* Frees it. Its GL objects go with the contexts. */
void rewind_end(struct player *player);
/* Goes to a checkpoint at or before `end`. After false, only a reset makes the player usable. */
bool rewind_go_back(struct player *player, uint32_t end);
/* Runs the calls before `end`, or as few as give the same result. Fails as above. */
bool rewind_go_forward(struct player *player, uint32_t end);
void rewind_note_lent_targets(struct player *player);

/* Sees a GL call, with the host's names, or a pseudo-call, just before it is made. */
void rewind_note_call(struct player *player, const struct call *call);
/* Sees a name just before it gets a new object, or with a `host_name` of 0 loses its own. */
void rewind_note_name(struct player *player, enum object_kind kind, uint64_t name,
                      uint64_t host_name);
/* The seek starts again with no history. A wrapper must not see earlier draws, so it goes on. */
void rewind_ask_for_fresh_replay(struct player *player);
/* For a change that the history cannot see or undo: no seek takes a short cut across this call. */
void rewind_barrier(struct player *player);
