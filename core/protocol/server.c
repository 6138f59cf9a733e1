#include "core/protocol/server.h"
#include "core/base/clock.h"
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define BLOCK_BYTES 65536
#define PIPE_BYTES (1 << 20)
#define TICK_MILLISECONDS 50
/* For a process whose input has closed, or that has closed its output. */
#define SECONDS_TO_LEAVE 5

/* Takes the reference. */
static bool put_line(FILE *out, json_t *message) {
    bool is_sent = json_dumpf(message, out, JSON_COMPACT) == 0 && fputc('\n', out) != EOF;
    json_decref(message);
    return fflush(out) == 0 && is_sent;
}

static _Noreturn void answer_requests(const struct server_setup *setup, int requests, int replies) {
    FILE *in = fdopen(requests, "r"), *out = fdopen(replies, "w");
    bool is_open = in && out && put_line(out, json_pack("{s:i}", "protocol", PROTOCOL_VERSION));
    for (json_t *request; is_open && (request = json_loadf(in, JSON_DISABLE_EOF_CHECK, NULL));) {
        is_open = put_line(
            out, json_pack("{s:o?}", "result", setup->answer(setup->data, request, replies)));
        json_decref(request);
    }
    _exit(is_open ? EXIT_SUCCESS : EXIT_FAILURE);
}

static pid_t start_process(const struct server_setup *setup, const int requests[2],
                           const int replies[2], struct error *error) {
    const char *local[] = {setup->program, "serve", "--", setup->file, NULL},
               *remote[] = {setup->program, "serve", "--on", setup->host, "--", setup->file, NULL};
    struct process_setup process = setup->process;
    /* One that hangs in the driver would not notice that its input has closed. */
    process.death_signal = SIGKILL;
    process.input = setup->answer ? PROCESS_NOWHERE : requests[0];
    if (!setup->answer) {
        process.output = replies[1];
        return process_start(setup->host ? remote : local, &process, error);
    }
    pid_t child = process_fork(&process, error);
    if (child)
        return child;
    close(requests[1]);
    close(replies[0]);
    answer_requests(setup, requests[0], replies[1]);
}

struct server_progress server_no_progress(void) {
    double now = clock_now_seconds();
    return (struct server_progress){.call = -1, .percent = -1, .started = now, .changed = now};
}

bool server_start(struct server *server, struct error *error) {
    /* Requests go through a socket, since that can fail without a SIGPIPE. */
    int requests[2] = {-1, -1}, replies[2] = {-1, -1};
    pid_t child = -1;
    /* If whoever started jgfx ignores it, a child's status is thrown away. */
    signal(SIGCHLD, SIG_DFL);
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, requests) == 0 &&
        pipe2(replies, O_CLOEXEC) == 0)
        child = start_process(&server->setup, requests, replies, error);
    else
        error_set(error, "cannot start a process: %s.", strerror(errno));
    close(requests[0]);
    close(replies[1]);
    *server = (struct server){server->setup,
                              child > 0 ? child : 0,
                              requests[1],
                              replies[0],
                              .progress = server_no_progress(),
                              .ending.blamed_call = -1};
    if (child > 0) {
        fcntl(replies[0], F_SETPIPE_SZ, PIPE_BYTES);
        return true;
    }
    close(requests[1]);
    close(replies[0]);
    return false;
}

/* These are reported as they happen; any other line may be a quarter of a second old. */
static bool is_fault(int number) {
    return number == SIGSEGV || number == SIGBUS || number == SIGABRT || number == SIGFPE ||
           number == SIGILL || number == SIGTRAP;
}

void server_stop(struct server *server) {
    struct server_ending *ending = &server->ending;
    int status;
    if (!server->process)
        return;
    close(server->requests);
    if ((server->is_busy && !server->has_left) ||
        !process_wait_for(server->process, SECONDS_TO_LEAVE, &status))
        status = process_kill(server->process);
    close(server->replies);
    bytes_finish(&server->incoming);
    server->process = 0;
    /* ssh passes a signal on as a shell does. */
    int code = process_shell_status(status);
    bool is_signal = WIFSIGNALED(status) || (server->setup.host && code > 128 && code < 128 + NSIG);
    ending->signal_number = is_signal ? code - 128 : 0;
    ending->exit_status = is_signal ? 0 : code;
    ending->blamed_call =
        ending->has_hung || is_fault(ending->signal_number) ? server->progress.call : -1;
}

void server_send(const struct server *server, const json_t *request) {
    char *text = json_dumps(request, JSON_COMPACT);
    size_t size = text ? strlen(text) + 1 : 0;
    if (text)
        text[size - 1] = '\n';
    else
        shutdown(server->requests, SHUT_WR);
    for (size_t at = 0; at < size;) {
        ssize_t sent = send(server->requests, text + at, size - at, MSG_NOSIGNAL);
        at = sent >= 0 ? at + (size_t)sent : errno == EINTR ? at : size;
    }
    free(text);
}

/* Before the greeting a person may be typing a password. */
static bool has_hung(const struct server *server) {
    const struct server_setup *setup = &server->setup;
    double now = clock_now_seconds(),
           patience = server->progress.call >= 0 ? setup->patience : setup->idle_patience;
    return server->has_greeted &&
           ((patience > 0 && now - server->progress.changed > patience) ||
            (setup->timeout > 0 && now - server->progress.started > setup->timeout));
}

/* Reads what has come, once something has. 0 if no more is to be had. */
static size_t read_some(struct server *server, void *room, size_t size, bool may_hang) {
    const struct server_setup *setup = &server->setup;
    bool is_timed = setup->interruption || setup->patience > 0 || setup->timeout > 0;
    for (;;) {
        if ((setup->interruption && *setup->interruption) ||
            (server->ending.has_hung = may_hang && has_hung(server)))
            return 0;
        if (is_timed &&
            poll(&(struct pollfd){server->replies, POLLIN, 0}, 1, TICK_MILLISECONDS) < 1)
            continue;
        ssize_t got = read(server->replies, room, size);
        if (got > 0)
            return (size_t)got;
        if ((server->has_left = !got || errno != EINTR))
            return 0;
    }
}

static void drop(struct bytes *incoming, size_t size) {
    if (size)
        memmove(incoming->data, incoming->data + size, incoming->size -= size);
}

static json_t *read_line(struct server *server, size_t *length) {
    struct bytes *incoming = &server->incoming;
    const uint8_t *end = incoming->size ? memchr(incoming->data, '\n', incoming->size) : NULL;
    while (!end) {
        size_t seen = incoming->size;
        uint8_t *room = bytes_extend(incoming, BLOCK_BYTES);
        size_t got = room ? read_some(server, room, BLOCK_BYTES, !seen) : 0;
        incoming->size = seen + got;
        if (!got)
            return NULL;
        end = memchr(room, '\n', got);
    }
    *length = (size_t)(end - incoming->data);
    json_t *line = json_loadb((const char *)incoming->data, *length, JSON_ALLOW_NUL, NULL);
    drop(incoming, *length + 1);
    return line;
}

static bool read_payload(struct server *server, size_t size, struct bytes *payload) {
    uint8_t *room = size ? bytes_extend(payload, size) : NULL;
    if (!room)
        return !size;
    size_t at = size < server->incoming.size ? size : server->incoming.size;
    memcpy(room, server->incoming.data, at);
    drop(&server->incoming, at);
    for (size_t got = 1; got && at < size; at += got)
        got = read_some(server, room + at, size - at, false);
    return at == size;
}

static long long integer_or_none(const json_t *object, const char *field) {
    return json_is_integer(json_object_get(object, field)) ? field_integer(object, field) : -1;
}

static void take_progress(struct server *server, const json_t *report) {
    struct server_progress *progress = &server->progress;
    long long call = integer_or_none(report, "call");
    int percent = (int)integer_or_none(report, "percent");
    if (call != progress->call || percent != progress->percent)
        progress->changed = clock_now_seconds();
    progress->call = call;
    progress->percent = percent;
    progress->was_reported = true;
    snprintf(progress->name, sizeof progress->name, "%s", field_or_empty(report, "name"));
    if (server->setup.on_progress)
        server->setup.on_progress(server->setup.data, progress);
}

json_t *server_receive(struct server *server, struct bytes *payload, size_t *length) {
    struct bytes unwanted = {0};
    json_t *line;
    server->is_busy = true;
    if (!server->has_greeted) {
        server->has_greeted = field_integer(line = read_line(server, length), "protocol") >= 1;
        json_decref(line);
        if (!server->has_greeted)
            return NULL;
    }
    server->progress = server_no_progress();
    while (json_object_get(line = read_line(server, length), "progress")) {
        take_progress(server, json_object_get(line, "progress"));
        json_decref(line);
    }
    server->is_busy = !line || !read_payload(server, (size_t)field_integer(line, "payload"),
                                             payload ? payload : &unwanted);
    bytes_finish(&unwanted);
    if (!server->is_busy)
        return line;
    json_decref(line);
    return NULL;
}

static void explain_ending(const struct server_ending *ending, struct error *error) {
    if (ending->has_hung)
        error_set(error, "the driver hung.");
    else if (ending->signal_number)
        error_set(error, "the driver crashed (%s).", strsignal(ending->signal_number));
    else
        error_set(error, "the replay ended with status %d.", ending->exit_status);
}

json_t *server_ask(struct server *server, json_t *request, struct bytes *payload,
                   struct error *error) {
    json_t *reply = NULL;
    size_t length;
    json_object_set_new(request, "progress", json_true());
    if (server->process || server_start(server, error)) {
        server_send(server, request);
        if (!(reply = server_receive(server, payload, &length))) {
            server_stop(server);
            explain_ending(&server->ending, error);
        }
    }
    if (field_text(reply, "error"))
        error_set(error, "%s", field_text(reply, "error"));
    json_t *result = json_incref(json_object_get(reply, "result"));
    json_decref(reply);
    json_decref(request);
    return result;
}
