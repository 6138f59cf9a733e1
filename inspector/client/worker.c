#include "inspector/client/worker.h"
#include <errno.h>
#include <pthread.h>

/* A parsed answer takes about this many times the bytes of its text. */
#define JSON_GROWTH 8

struct worker {
    struct server server; /* the reader's, once that runs */
    pthread_t reader;
    void (*wake)(void);

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t changed;
    const struct digest *digest;
    struct reply *reply;
    bool has_ended;
    struct server_progress progress;
};

struct reply *reply_create_failure(const char *error) {
    struct reply *reply = calloc(1, sizeof *reply);
    if (reply) {
        reply->references = 1;
        reply->message = json_pack("{s:s}", "error", error);
        reply->error = field_or_empty(reply->message, "error");
    }
    return reply;
}

struct reply *reply_retain(struct reply *reply) {
    if (reply)
        reply->references++;
    return reply;
}

void reply_release(struct reply *reply) {
    if (!reply || --reply->references)
        return;
    if (reply->data)
        reply->digest->destroy(reply->data);
    json_decref(reply->message);
    free(reply->payload);
    free(reply);
}

void reply_replace(struct reply **kept, struct reply *reply) {
    reply_retain(reply);
    reply_release(*kept);
    *kept = reply;
}

static void take_progress(void *data, const struct server_progress *progress) {
    struct worker *worker = data;
    pthread_mutex_lock(&worker->lock);
    /* The reader has waited since the last reply, and does not know when the request went. */
    struct server_progress before = worker->progress;
    worker->progress = *progress;
    worker->progress.started = before.started;
    if (progress->changed < before.started)
        worker->progress.changed = before.started;
    worker->wake();
    pthread_mutex_unlock(&worker->lock);
}

struct server_progress worker_progress(struct worker *worker) {
    pthread_mutex_lock(&worker->lock);
    struct server_progress progress = worker->progress;
    pthread_mutex_unlock(&worker->lock);
    return progress;
}

/* NULL when the stream has ended or cannot be followed any more. */
static struct reply *read_reply(struct worker *worker) {
    struct bytes payload = {0};
    size_t length;
    json_t *message = server_receive(&worker->server, &payload, &length);
    struct reply *reply = message ? malloc(sizeof *reply) : NULL;
    if (!reply) {
        json_decref(message);
        bytes_finish(&payload);
        return NULL;
    }
    json_t *result = json_object_get(message, "result");
    *reply = (struct reply){.references = 1,
                            .result = result,
                            .error = result ? NULL : field_or_empty(message, "error"),
                            .message = message,
                            .payload = payload.data,
                            .payload_size = payload.size,
                            .cost = length * JSON_GROWTH + payload.size};
    return reply;
}

static void post(struct worker *worker, struct reply *reply, bool has_ended) {
    pthread_mutex_lock(&worker->lock);
    if (reply && !worker->reply)
        worker->reply = reply;
    else
        reply_release(reply);
    worker->has_ended = has_ended;
    worker->wake();
    pthread_cond_signal(&worker->changed);
    pthread_mutex_unlock(&worker->lock);
}

static void *read_replies(void *data) {
    struct worker *worker = data;
    for (struct reply *reply; (reply = read_reply(worker));) {
        pthread_mutex_lock(&worker->lock);
        reply->digest = worker->digest;
        pthread_mutex_unlock(&worker->lock);
        if (reply->result && reply->digest && !reply->digest->run(reply)) {
            reply_release(reply);
            reply =
                reply_create_failure("the answer is damaged, or too large for the memory left.");
        }
        post(worker, reply, !reply);
    }
    post(worker, NULL, true);
    return NULL;
}

static void restore_signals(void *data) {
    (void)data;
    signal(SIGPIPE, SIG_DFL);
}

/* The reader takes no signals, so that they interrupt the main thread's sleep. */
static bool start_reader(struct worker *worker) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int error = pthread_create(&worker->reader, NULL, read_replies, worker);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    errno = error;
    return !error;
}

struct worker *worker_create(const struct worker_options *options) {
    struct worker *worker = malloc(sizeof *worker);
    if (!worker)
        return NULL;
    *worker = (struct worker){
        .server.setup = {options->program, options->file, options->host,
                         .process = {.errors = options->errors, .prepare = restore_signals},
                         .on_progress = take_progress, .data = worker},
        .wake = options->wake,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER,
    };
    if (server_start(&worker->server, NULL) && start_reader(worker))
        return worker;
    int number = errno;
    server_stop(&worker->server);
    free(worker);
    errno = number;
    return NULL;
}

struct server_ending worker_destroy(struct worker *worker) {
    if (!worker)
        return (struct server_ending){0};
    kill(worker->server.process, SIGKILL);
    pthread_join(worker->reader, NULL);
    server_stop(&worker->server);
    struct server_ending ending = worker->server.ending;
    reply_release(worker->reply);
    free(worker);
    return ending;
}

void worker_send(struct worker *worker, const json_t *request, const struct digest *digest) {
    pthread_mutex_lock(&worker->lock);
    worker->digest = digest;
    worker->progress = server_no_progress();
    pthread_mutex_unlock(&worker->lock);
    server_send(&worker->server, request);
}

void worker_wait(struct worker *worker) {
    pthread_mutex_lock(&worker->lock);
    while (!worker->reply && !worker->has_ended)
        pthread_cond_wait(&worker->changed, &worker->lock);
    pthread_mutex_unlock(&worker->lock);
}

struct reply *worker_take(struct worker *worker, bool *has_ended) {
    pthread_mutex_lock(&worker->lock);
    struct reply *reply = worker->reply;
    worker->reply = NULL;
    *has_ended = worker->has_ended;
    pthread_mutex_unlock(&worker->lock);
    return reply;
}
