/* jgfx-agent: the far end of --on. It runs one job, and ends. Under its cache folder:
 *   programs/KEY/   an installed bundle
 *   copies/KEY/     a capture to replay
 *   runs/NAME/      what a jgfx-capture has written, until it has been fetched */
#pragma once
#include "core/remote/link.h"
#include <limits.h>

#define EXIT_TROUBLE 2

struct agent {
    struct link link;
    char cache[PATH_MAX], installation[PATH_MAX];
    const char *name, *streams; /* of the job */
    char **words;               /* the rest of the job's, ending with NULL */
};

/* Each returns the status for the user's command to exit with. */
int agent_capture(struct agent *agent);
int agent_fetch(struct agent *agent);
int agent_replay(struct agent *agent);
