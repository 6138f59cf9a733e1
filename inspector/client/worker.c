#include "inspector/client/worker.h"
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <unistd.h>

#define PIPE_BYTES (1 << 20)
/* A parsed answer takes about this many times the bytes of its text. */
#define JSON_GROWTH 8

struct worker {
    pid_t process;
    int requests;
    FILE *replies;
    pthread_t reader;
    void (*wake)(void);

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t changed;
    const struct digest *digest;
    struct reply *reply;
    bool has_ended;
    struct progress progress;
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

static json_t *read_message(FILE *in, size_t *length) {
    char *line = NULL;
    size_t capacity = 0;
    ssize_t count = getline(&line, &capacity, in);
    json_t *message = count > 0 ? json_loadb(line, (size_t)count, JSON_ALLOW_NUL, NULL) : NULL;
    *length = message ? (size_t)count : 0;
    free(line);
    return message;
}

static long long integer_or_none(const json_t *object, const char *key) {
    return json_is_integer(json_object_get(object, key)) ? field_integer(object, key) : -1;
}

/* False if the message is something else. */
static bool take_progress(struct worker *worker, json_t *message) {
    const json_t *report = json_object_get(message, "progress");
    if (!report)
        return false;
    long long call = integer_or_none(report, "call");
    int percent = (int)integer_or_none(report, "percent");
    pthread_mutex_lock(&worker->lock);
    struct progress *progress = &worker->progress;
    if (call != progress->call || percent != progress->percent)
        progress->changed = clock_now_seconds();
    progress->call = call;
    progress->percent = percent;
    progress->was_reported = true;
    snprintf(progress->name, sizeof progress->name, "%s", field_or_empty(report, "name"));
    worker->wake();
    pthread_mutex_unlock(&worker->lock);
    json_decref(message);
    return true;
}

struct progress worker_progress(struct worker *worker) {
    pthread_mutex_lock(&worker->lock);
    struct progress progress = worker->progress;
    pthread_mutex_unlock(&worker->lock);
    return progress;
}

/* NULL when the stream has ended or cannot be followed any more. */
static struct reply *read_reply(struct worker *worker) {
    FILE *in = worker->replies;
    struct reply *reply = calloc(1, sizeof *reply);
    size_t length;
    if (!reply)
        return NULL;
    reply->references = 1;
    while (take_progress(worker, reply->message = read_message(in, &length)))
        continue;
    reply->result = json_object_get(reply->message, "result");
    reply->error = reply->result ? NULL : field_or_empty(reply->message, "error");
    reply->payload_size = (size_t)field_integer(reply->message, "payload");
    reply->payload = reply->payload_size ? malloc(reply->payload_size) : NULL;
    reply->cost = length * JSON_GROWTH + reply->payload_size;
    if (reply->message && (!reply->payload_size ||
                           (reply->payload && fread(reply->payload, reply->payload_size, 1, in))))
        return reply;
    reply_release(reply);
    return NULL;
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
    size_t length;
    json_t *greeting = read_message(worker->replies, &length);
    bool is_server = field_integer(greeting, "protocol") >= 1;
    json_decref(greeting);
    for (struct reply *reply; is_server && (reply = read_reply(worker));) {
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

static pid_t start_server(const struct worker_options *options, int input, int output) {
    pid_t parent = getpid(), child = fork();
    if (child != 0)
        return child;
    /* A server that hangs in the driver would not notice that its input has closed. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGPIPE, SIG_DFL);
    if (getppid() == parent && dup2(input, STDIN_FILENO) >= 0 && dup2(output, STDOUT_FILENO) >= 0 &&
        dup2(options->errors, STDERR_FILENO) >= 0)
        execl(options->program, options->program, "serve", options->file,
              options->host ? "--on" : NULL, options->host, (char *)NULL);
    _exit(127);
}

static int end_server(pid_t process) {
    int status = 0;
    kill(process, SIGKILL);
    while (waitpid(process, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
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
    int requests[2], replies[2];
    struct worker *worker = malloc(sizeof *worker);
    if (!worker || pipe2(requests, O_CLOEXEC) < 0)
        goto free_worker;
    if (pipe2(replies, O_CLOEXEC) < 0)
        goto close_requests;
    fcntl(replies[0], F_SETPIPE_SZ, PIPE_BYTES);
    fcntl(requests[1], F_SETPIPE_SZ, PIPE_BYTES);
    *worker = (struct worker){
        .process = start_server(options, requests[0], replies[1]),
        .requests = requests[1],
        .replies = fdopen(replies[0], "r"),
        .wake = options->wake,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER,
    };
    close(replies[1]);
    if (worker->process > 0 && worker->replies && start_reader(worker)) {
        close(requests[0]);
        return worker;
    }
    if (worker->process > 0)
        end_server(worker->process);
    if (worker->replies)
        fclose(worker->replies);
    else
        close(replies[0]);
close_requests:
    close(requests[0]);
    close(requests[1]);
free_worker:
    free(worker);
    return NULL;
}

int worker_destroy(struct worker *worker) {
    if (!worker)
        return 0;
    int status = end_server(worker->process);
    close(worker->requests);
    pthread_join(worker->reader, NULL);
    fclose(worker->replies);
    reply_release(worker->reply);
    free(worker);
    return status;
}

void worker_send(struct worker *worker, const json_t *request, const struct digest *digest) {
    char *line = json_dumps(request, JSON_COMPACT);
    pthread_mutex_lock(&worker->lock);
    worker->digest = digest;
    worker->progress =
        (struct progress){-1, "", -1, clock_now_seconds(), clock_now_seconds(), false};
    pthread_mutex_unlock(&worker->lock);
    /* The longest line that the server takes fits in the pipe, so this does not block. */
    dprintf(worker->requests, "%s\n", line ? line : "{}");
    free(line);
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
