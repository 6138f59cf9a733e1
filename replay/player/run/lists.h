/* Makes each run of a display list as one list again, whenever a seek passes through all of it. Its
 * calls are checked and followed one by one as ever, but gathered instead of made. */
#pragma once
#include "replay/player/state/state.h"

/* Before the call at the player's position. */
void lists_begin_call(struct player *player);
/* Takes a call that has the host's names. False if it is to be made now. */
bool lists_gather(struct player *player, const struct call *call);
/* After the call at the player's position: whether what has been gathered is to be made now. */
bool lists_is_due(struct player *player);
/* False if the driver lacks one of the calls. */
bool lists_call_gathered(struct player *player);
