/* Says why a run saved nothing, and what to try. */
#pragma once
#include "interposer/capture/options.h"

/* Says what keeps the program from being captured as soon as that is known. Call it at each turn.
 */
void explain_obstacles(struct channel *channel);
/* `status` is the program's, as from waitpid. */
void explain_nothing_saved(const struct options *options, const struct channel *channel, int status,
                           bool was_triggered);
/* For a run that saved frame 0 only because the program ended. */
void explain_endless_frame(const struct options *options, const struct channel *channel);
