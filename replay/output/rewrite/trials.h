/* Tries captures in a child process, so that a crash or a hang costs only that trial. The process
 * that uses this must never load a driver itself. */
#pragma once
#include "core/protocol/server.h"
#include "replay/output/rewrite/rewrite.h"

struct trials {
    char folder[PATH_MAX], path[PATH_MAX + 16]; /* of the capture being tried */
    struct server worker;
    const char *observed_path;
    double timeout; /* in seconds; 0 for none */
    double latest_seconds;
    bool wants_fresh_worker; /* for each trial */
    unsigned count;
};

/* The signal that asked jgfx to stop, or 0. Once trials have begun, it no longer ends the process.
 */
extern volatile sig_atomic_t trials_interruption;

/* Finish whether or not this fails. */
bool trials_init(struct trials *trials, struct error *error);
bool trials_write(struct trials *trials, const struct selection *selection, struct error *error);
/* Does not return if jgfx was interrupted. */
void trials_finish(struct trials *trials);

/* Each takes the question and returns a sighting. One with an "ending" tells how the child crashed
 * or hung, with the "call" if it is known. One with a "problem" could not be made. */
json_t *trials_observe(struct trials *trials, const char *path, json_t *question);
/* Runs a shell command on the capture. Its "sign" is "passes" for exit status 0. */
json_t *trials_run_command(struct trials *trials, const char *path, const char *command,
                           bool shows_output);

/* observe.c: replays the capture here, and answers what the question "seeks":
 *   "outputs"  of the "frames"
 *   "pixels"   in the "rectangle" of the "frame"
 *   "error"    of the "call", or the first, from the "frame" on
 *   "finding"  with the "code", likewise
 *   "crash"    which has no sign
 * with a "sign" that is equal wherever the same is seen, its "call", and the replay's "notices". */
json_t *observe(const char *path, json_t *question, int progress_fd);
/* Whether a trial shows what the original did, and replays no worse. */
bool sighting_agrees(const json_t *trial, const json_t *original);
