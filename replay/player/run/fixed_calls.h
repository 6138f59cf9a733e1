/* The fixed-function calls that replay cannot make as they were recorded. */
#pragma once
#include "replay/player/state/state.h"

/* Does to the accumulation buffer what an action does to it. True for glAccum, which is then made
 * by accumulation_return, as often as one likes. */
bool accumulation_begin(struct player *player, struct call *call);
void accumulation_return(struct call *call);
/* jgfxRestoreAccumulation. */
bool accumulation_restore(struct player *player, const struct call *call);
void accumulation_forget(struct player *player);
