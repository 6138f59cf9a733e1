/* Chooses the calls that some frames need, and proves the choice by replaying it. */
#pragma once
#include "replay/output/rewrite/graph.h"
#include "replay/output/rewrite/trials.h"

/* Sets the selection's calls for its frames. Returns {"method", "verified", "doubt"}, or NULL after
 * a failure or an interruption. */
json_t *trim_choose(const struct graph *graph, struct selection *selection, struct trials *trials,
                    struct error *error);
