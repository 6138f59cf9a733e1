/* Follows a log's calls and loops, and begins its steps. */
#pragma once
#include "replay/analysis/step/decoder.h"

/* These are false without memory. */
bool flow_begin(struct decoder *decoder);
/* Whether an event of the site begins a step. */
bool flow_is_new_step(const struct decoder *decoder, const struct site *site);
bool flow_begin_step(struct decoder *decoder, uint32_t point);
/* For the result of the latest step, which is a condition. */
void flow_decide(struct decoder *decoder, bool is_true);
/* Ends the innermost call, unless that is main's, and goes on with the step that made it. */
void flow_return(struct decoder *decoder);
void flow_finish(struct decoder *decoder);
