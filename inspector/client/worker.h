/* One `jgfx serve` process, and the thread that reads its replies. It takes one request at a time.
 * Call everything here from the main thread: a worker is killed when the thread that made it ends.
 */
#pragma once
#include "core/protocol/server.h"
#include "inspector/client/phrase.h"
#include "core/base/clock.h"
#include <stdint.h>

struct reply {
    int references;
    json_t *result;    /* NULL if the query failed */
    const char *error; /* NULL if it did not */
    bool is_temporary; /* the worker died, so asking again may help */
    json_t *message;   /* owns `result` and `error` */
    uint8_t *payload;
    size_t payload_size;
    const struct digest *digest;
    void *data;  /* made by the digest */
    size_t cost; /* roughly the bytes that the reply holds */
};

/* Turns a bulky answer into what panels draw from. `run` is called on the reading thread, so that
 * the window does not wait for it; it sets `data` and `cost`, and returns false on failure. */
struct digest {
    bool (*run)(struct reply *reply);
    void (*destroy)(void *data);
};

/* NULL if memory ran out. */
struct reply *reply_create_failure(const char *error);
/* These two take NULL. */
struct reply *reply_retain(struct reply *reply);
void reply_release(struct reply *reply);
/* Retains `reply` in place of the one that is kept. Either may be NULL. */
void reply_replace(struct reply **kept, struct reply *reply);

/* NULL while there is no reply, or if its query failed. */
static inline json_t *reply_result(const struct reply *reply) {
    return reply ? reply->result : NULL;
}

struct worker_options {
    const char *program, *file;
    const char *host;   /* where to replay, or NULL for this machine */
    void (*wake)(void); /* called on the reading thread when a reply comes or the process ends */
    int errors;         /* where its standard error goes */
    double patience;    /* seconds in one call that count as a hang */
};

/* NULL, with errno set, on failure. */
struct worker *worker_create(const struct worker_options *options);
/* Ends the process if it still runs, and tells how it ended. Takes NULL. */
struct server_ending worker_destroy(struct worker *worker);

/* A failure shows as the worker's end. */
void worker_send(struct worker *worker, const json_t *request, const struct digest *digest);
/* Of the latest request. */
struct server_progress worker_progress(struct worker *worker);

/* Blocks until there is a reply or the worker has ended. */
void worker_wait(struct worker *worker);
/* The reply, which the caller releases, or NULL if none has come. */
struct reply *worker_take(struct worker *worker, bool *has_ended);
