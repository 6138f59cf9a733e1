/* A replay in a process of its own, so that a driver's crash or hang ends only that. It speaks the
 * protocol of docs/queries.md, and takes one request at a time. */
#pragma once
#include "core/base/bytes.h"
#include "core/base/process.h"
#include "core/protocol/fields.h"
#include <signal.h>

#define PROTOCOL_VERSION 1

struct server_progress {
    long long call; /* being executed, or -1 */
    char name[104];
    int percent;             /* -1 if it cannot tell */
    double started, changed; /* when the request was sent, and when any of the above last changed */
    bool was_reported;
};

struct server_ending {
    bool has_hung;
    int signal_number;     /* 0 if it exited */
    int exit_status;       /* if it did */
    long long blamed_call; /* that it crashed or hung in, or -1 */
};

struct server_setup {
    /* Runs `program serve file`, on `host` if that is not NULL. */
    const char *program, *file, *host;
    /* Or else forks, and gives each request to this, which returns its result and may meanwhile
     * write lines of progress. The caller must never have loaded a driver. */
    json_t *(*answer)(void *data, json_t *request, int progress_fd);
    struct process_setup process; /* less its input, and for `program` its output */

    /* What counts as a hang, in seconds, or 0 for nothing: the time in one call, the time with no
     * progress between calls, and the time of a whole request. */
    double patience, idle_patience, timeout;
    const volatile sig_atomic_t *interruption; /* may be NULL; once it is set, nothing waits */
    void (*on_progress)(void *data, const struct server_progress *progress); /* may be NULL */
    void *data;
};

struct server {
    struct server_setup setup;
    pid_t process; /* 0 if none runs */
    int requests, replies;
    struct bytes incoming;
    bool has_greeted, is_busy, has_left;
    struct server_progress progress;
    struct server_ending ending; /* of the latest process to end */
};

/* Starts the process if none runs, and takes the reference. Adds the payload to `payload` unless
 * that is NULL. Returns the result, or else NULL; `process` is then 0 if it has ended. */
json_t *server_ask(struct server *server, json_t *request, struct bytes *payload,
                   struct error *error);
/* Ends the process, if one runs, and sets `ending`. */
void server_stop(struct server *server);

/* The steps of server_ask, for a caller that reads on a thread of its own. Only that thread may use
 * the server meanwhile, except to send, and to kill `process` so that it returns. */

bool server_start(struct server *server, struct error *error);
/* A failure shows as the process's end. */
void server_send(const struct server *server, const json_t *request);
/* The whole reply, with the length of its text. NULL if the process has ended or has to be. */
json_t *server_receive(struct server *server, struct bytes *payload, size_t *length);
/* Of a request that is sent now. */
struct server_progress server_no_progress(void);
