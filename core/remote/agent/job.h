/* One of jgfx's programs, run with its standard streams joined to the link. It has a terminal of
 * its own, so that Ctrl-C reaches all that it starts,
 * and its output is not held back in buffers. */
#pragma once
#include "core/remote/agent/agent.h"
#include "core/remote/agent/spool.h"
#include <sys/types.h>

struct job {
    struct agent *agent;
    pid_t pid;
    int status; /* as a shell reports it; -1 while the program runs */
    int terminal, input, output, errors;
    struct bytes unread;     /* input that the program has yet to take */
    struct spool *spool;     /* NULL if the program is to wait for the link */
    long long stalled_since; /* when the link was last seen to be full, or 0 */
};

/* Runs bin/PROGRAM in the current folder. `words[0]` is not used. Says why if it fails. */
bool job_start(struct job *job, struct agent *agent, const char *program, char **words,
               struct spool *spool);
/* Waits a moment at most, and moves the streams along. */
void job_wait(struct job *job);
/* Takes input and signals, and ignores other packets. */
void job_take(struct job *job, struct packet *packet);
