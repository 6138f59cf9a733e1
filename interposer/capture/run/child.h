/* Starts the program with the library preloaded, and follows it to its end. */
#pragma once
#include "interposer/capture/options.h"
#include <sys/types.h>

struct child {
    pid_t pid;
    bool has_ended;
    int status;       /* as from waitpid */
    int owner_status; /* of the capturing process, if that was left to jgfx-capture to collect; else
                         -1 */
    bool has_descendants;
};

/* Keeps a failed write, or a SIGUSR1, from ending jgfx-capture. Call it before child_start. */
void child_ignore_signals(void);
/* Returns 0, or says why not and returns the status to exit with. Signals then ring the doorbell.
 * `streams` replace the standard ones, except where they are -1. */
int child_start(struct child *child, const struct options *options, const int streams[3],
                struct channel *channel, int channel_id);
/* Collects whatever has ended, without waiting. */
void child_poll(struct child *child, const struct channel *channel);
/* Once the program has ended: the capturing process's status if that is known,
 * else the program's. */
int child_capturing_status(struct child *child, const struct channel *channel);
/* Whether the user has asked jgfx-capture to stop. */
bool child_was_interrupted(void);
/* Gives the program a moment to end, then ends it. */
void child_stop(struct child *child, const struct channel *channel);
/* "exited with status 3" or "was killed by signal 11 (Segmentation fault)". */
void child_describe_end(int status, char *text, size_t size);
