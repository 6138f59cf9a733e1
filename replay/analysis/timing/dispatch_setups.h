/* Times a dispatch with parts of its work taken away. */
#pragma once
#include "core/base/error.h"
#include "replay/analysis/timing/verdict.h"
#include "replay/redraw/redraw.h"

/* Gives a time for each setup: as it is, with little memory, with an empty shader, and with one
 * group of that. None leaves a trace. False, with a clause in `error`, if it cannot. */
bool dispatch_setups_time(struct stopwatch *stopwatch, const struct action *action,
                          double times[SETUP_COUNT], struct error *error);
