#include "replay/output/report/server.h"
#include "core/base/clock.h"
#include "core/base/message.h"
#include "replay/cli/command.h"
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* Between calls there is less to tell slow work from none. */
#define PATIENCE_BETWEEN_CALLS 10
#define BLOCK 65536

static bool start(struct server *server) {
    int ends[2];
    char program[PATH_MAX] = "";
    pid_t parent = getpid();
    if (readlink("/proc/self/exe", program, sizeof program - 1) < 0 ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    const char *local[] = {program, "serve", "--", server->path, NULL},
               *remote[] = {program, "serve", "--on", server->host, "--", server->path, NULL};
    pid_t child = fork();
    if (!child) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        if (getppid() == parent && dup2(ends[1], STDIN_FILENO) >= 0 &&
            dup2(ends[1], STDOUT_FILENO) >= 0)
            execv(program, (char *const *)(server->host ? remote : local));
        _exit(127);
    }
    close(ends[1]);
    if (child < 0) {
        close(ends[0]);
        return false;
    }
    server->process = child;
    server->socket = ends[0];
    return true;
}

/* Returns the wait status. */
static int end_process(struct server *server, bool has_left) {
    int status = 0;
    if (!has_left)
        kill(server->process, SIGKILL);
    close(server->socket);
    while (waitpid(server->process, &status, 0) < 0 && errno == EINTR)
        continue;
    server->process = 0;
    bytes_finish(&server->incoming);
    return status;
}

void server_stop(struct server *server) {
    if (server->process)
        end_process(server, true);
}

static time_t seconds_now(void) {
    return (time_t)(clock_now_us() / 1000000);
}

/* A `deadline` of 0 stands for none. False at the end, or once it has passed. */
static bool receive(struct server *server, time_t deadline) {
    char block[BLOCK];
    while (poll(&(struct pollfd){server->socket, POLLIN, 0}, 1, 1000) <= 0) {
        if ((server->has_hung = deadline && seconds_now() > deadline))
            return false;
    }
    ssize_t size = read(server->socket, block, sizeof block);
    if (size > 0)
        bytes_append(&server->incoming, block, (size_t)size);
    return size > 0 && !server->incoming.failed;
}

static void drop(struct bytes *incoming, size_t size) {
    if (size)
        memmove(incoming->data, incoming->data + size, incoming->size -= size);
}

static json_t *read_line(struct server *server, time_t deadline) {
    struct bytes *incoming = &server->incoming;
    const uint8_t *end;
    for (size_t seen = 0;
         !(end = seen < incoming->size ? memchr(incoming->data + seen, '\n', incoming->size - seen)
                                       : NULL);) {
        seen = incoming->size;
        if (!receive(server, deadline))
            return NULL;
    }
    size_t length = (size_t)(end - incoming->data);
    json_t *line = json_loadb((const char *)incoming->data, length, JSON_ALLOW_NUL, NULL);
    drop(incoming, length + 1);
    return line;
}

static bool read_payload(struct server *server, size_t size, struct bytes *payload) {
    while (size && (server->incoming.size || receive(server, 0))) {
        size_t part = size < server->incoming.size ? size : server->incoming.size;
        if (payload)
            bytes_append(payload, server->incoming.data, part);
        drop(&server->incoming, part);
        size -= part;
    }
    return !size;
}

/* Passes over the greeting and the progress. There is no deadline before the first, as a person may
 * be typing a password. */
static json_t *read_reply(struct server *server) {
    json_t *line, *last = NULL;
    time_t deadline = 0;
    while ((line = read_line(server, deadline)) && !json_object_get(line, "id")) {
        const json_t *progress = json_object_get(line, "progress"),
                     *call = json_object_get(progress, "call");
        server->blamed_call = json_is_integer(call) ? json_integer_value(call) : -1;
        if (!json_equal(line, last))
            deadline = seconds_now() + (time_t)server->patience *
                                           (json_is_integer(call) ? 1 : PATIENCE_BETWEEN_CALLS);
        json_decref(last);
        last = line;
        server->on_progress(server->data, (double)field_integer(progress, "percent") / 100);
        if ((server->has_hung = seconds_now() > deadline)) {
            line = NULL;
            break;
        }
    }
    json_decref(last);
    return line;
}

static void explain_end(struct server *server) {
    int status = end_process(server, !server->has_hung),
        number = WIFSIGNALED(status)         ? WTERMSIG(status)
                 : WEXITSTATUS(status) > 128 ? WEXITSTATUS(status) - 128
                                             : 0;
    if (server->has_hung)
        snprintf(server->problem, sizeof server->problem, "the driver hung");
    else if (number)
        snprintf(server->problem, sizeof server->problem, "the driver crashed (%s)",
                 strsignal(number));
    else
        snprintf(server->problem, sizeof server->problem, "the replay ended with status %d",
                 WEXITSTATUS(status));
    if (!server->has_hung && !number)
        server->blamed_call = -1;
}

json_t *server_ask(struct server *server, json_t *request, struct bytes *payload) {
    json_object_update_new(request, json_pack("{s:i,s:b}", "id", 0, "progress", true));
    char *text = json_dumps(request, JSON_COMPACT);
    json_decref(request);
    server->blamed_call = -1;
    server->has_hung = false;
    if (!text || (!server->process && !start(server))) {
        snprintf(server->problem, sizeof server->problem, "cannot start jgfx serve: %s",
                 strerror(errno));
        free(text);
        return NULL;
    }
    /* If these fail, reading tells why. */
    send(server->socket, text, strlen(text), MSG_NOSIGNAL);
    send(server->socket, "\n", 1, MSG_NOSIGNAL);
    free(text);
    json_t *reply = read_reply(server), *result = NULL;
    const char *error = field_text(reply, "error");
    if (!reply || !read_payload(server, (size_t)field_integer(reply, "payload"), payload))
        explain_end(server);
    else if (error)
        snprintf(server->problem, sizeof server->problem, "%.*s",
                 (int)strlen(error) - (*error && error[strlen(error) - 1] == '.'), error);
    else
        result = json_incref(json_object_get(reply, "result"));
    json_decref(reply);
    return result;
}
