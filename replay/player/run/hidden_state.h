/* Some of what Mesa draws in a compatibility context depends on state that it keeps beside GL's.
 * Replay brings that about again where it can, and otherwise raises a notice. */
#pragma once
#include "replay/player/state/state.h"

/* After the call at the player's position, whether it was made or gathered. */
void hidden_state_follow_call(struct player *player, const struct call_info *info);
/* Before the action at the player's position. */
void hidden_state_begin_action(struct player *player, const struct call *call);
/* Whether that action is a list's bitmap, which Mesa draws in another way than a plain one. */
bool hidden_state_needs_list(const struct player *player, const struct call *call);
