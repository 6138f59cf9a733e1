/* Replays many captures, each in a process of its own, so that one that crashes or hangs the driver
 * fails alone. */
#pragma once
#include "replay/cli/command.h"

/* Replays one capture and prints the result as the request asks. `*answer` gets a new reference, or
 * NULL if the replay could not be done. */
typedef enum exit_code (*suite_replay)(struct workspace *workspace, json_t *request,
                                       json_t **answer);

/* For the request's "files". */
enum exit_code suite_run(json_t *request, suite_replay replay);
