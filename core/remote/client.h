/* This end of --on: logs in, starts a job at the far end, and joins it to the standard streams. */
#pragma once
#include "core/base/error.h"
#include "core/remote/link.h"
#include "core/remote/meter.h"
#include <limits.h>
#include <sys/types.h>

struct client {
    const char *host;
    char cache[PATH_MAX]; /* jgfx's folder at the far end */
    pid_t ssh;
    struct link link;
    struct meter meter;
    int signals;
    struct bytes *kept_output;  /* if its owner sets this, the job's output goes there */
    bool passes_input;          /* set by the job's owner; cleared when the input ends */
    bool is_input_away;         /* some has been sent, and not yet taken */
    bool has_printed;           /* the job has */
    bool has_mentioned_display; /* its output has, as that of a program that found none does */
    int output_error;           /* why standard output could not be written, or 0 */
};

/* Logs in and installs the programs if need be. Returns 0, or the status to exit with and, unless
 * a signal was the cause, sets the error. From here on the signals that stop a command arrive
 * through client_wait. */
int client_connect(struct client *client, const char *host, struct error *error);
void client_finish(struct client *client);

/* `words` is an array of `char *`, which this uses up. */
void client_start_job(struct client *client, enum packet_kind job, struct bytes *words);
void words_add(struct bytes *words, const char *word);

/* Waits until something happens, and passes input on. Returns a signal that came, or 0. */
int client_wait(struct client *client);
/* Prints the job's output, and gives the next packet of another kind if one has come. */
bool client_receive(struct client *client, struct packet *packet);
