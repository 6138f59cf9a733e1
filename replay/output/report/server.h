/* A `jgfx serve` process to ask, so that a driver's crash or hang ends only that. */
#pragma once
#include "core/base/bytes.h"
#include <jansson.h>
#include <sys/types.h>

struct server {
    /* Set by the caller. */
    const char *path, *host;
    int patience; /* seconds in one call that count as a hang */
    void (*on_progress)(void *data, double done);
    void *data;

    pid_t process; /* 0 if none runs */
    int socket;
    struct bytes incoming;
    /* Of the latest failure. */
    char problem[1024];
    json_int_t blamed_call; /* that the process ended in, or -1 */
    bool has_hung;
};

/* Starts the process if none runs. Takes the reference, and adds the payload to `payload` unless
 * that is NULL. Returns the result, or NULL with the error set. */
json_t *server_ask(struct server *server, json_t *request, struct bytes *payload);
void server_stop(struct server *server);
