/* Follows NV_conditional_render, whose state GL does not tell.
 *
 * The query may have run before the range, and another driver may count other samples. So the
 * capture says of each draw whether the device discarded it, and replay opens no condition. */
#pragma once
#include "interposer/track/tracker.h"

/* Whether the context now discards draws, clears, blits and dispatches. May wait for the query. */
bool conditions_discard(void);
