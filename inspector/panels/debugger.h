/* How other panels start the debugger. */
#pragma once
#include "inspector/panels/panels.h"

/* `step` has the fields of a "step" request, with a `frame` and a `draw`; this takes the reference.
 * The debugger starts at `line`, unless that is 0. */
void debugger_start(struct desk *desk, json_t *step, int line);
/* For a finding that has a "step". */
void debugger_start_at_finding(struct desk *desk, const json_t *finding);
/* On the selected draw or dispatch, and for a fragment on the clicked pixel. `stage` may be NULL.
 */
void debugger_start_selected(struct desk *desk, const char *stage);
