/* What executing a call takes on desktop OpenGL alone. */
#pragma once
#include "core/gl/subroutines.h"
#include "replay/player/state/state.h"

/* If one of the notices from `first` on may be due to the host's older version, says so. */
void desktop_explain_notices(struct player *player, size_t first);

/* Around the action at the player's position, which desktop_run_action may then make any number of
 * times, with changed arguments or with another program. */
void desktop_begin_action(struct player *player, const struct call *call);
void desktop_run_action(struct call *call, void (*invoke)(struct call *call));
void desktop_end_action(void);
/* After a call that has gone to the driver. */
void desktop_follow_setter(const struct player *player, const struct call *call);
