/* Follows which images the calls replace, for unsaved.h. */
#pragma once
#include "replay/player/state/state.h"

/* Of jgfxUnsaved and jgfxRestoreImage. */
void unsaved_follow_pseudo_call(struct player *player, const struct call *call);
/* After a call that raised no error, with the host's names in it. */
void unsaved_follow_call(struct player *player, const struct call *call);
/* Before a call that deletes, as it was recorded. */
void unsaved_follow_deletion(struct player *player, const struct call *recorded);
void unsaved_forget(struct player *player);
