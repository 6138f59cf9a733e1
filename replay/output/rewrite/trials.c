#include "replay/output/rewrite/trials.h"
#include "core/base/message.h"
#include "replay/player/activity.h"
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* How long a worker that has run out of time gets to say where it is. */
#define GRACE_SECONDS 2

volatile sig_atomic_t trials_interruption;

static const int interruptions[] = {SIGINT, SIGTERM, SIGHUP};
static volatile uint32_t *worker_fatal_call;

static void note_interruption(int signal_number) {
    trials_interruption = signal_number;
}

static void note_call_and_die(int signal_number) {
    *worker_fatal_call = activity.call;
    raise(signal_number);
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

bool trials_init(struct trials *trials) {
    const char *named = getenv("TMPDIR"), *parent = named && *named ? named : "/tmp";
    *trials = (struct trials){0};
    for (size_t i = 0; i < COUNT_OF(interruptions); i++) {
        struct sigaction action;
        if (sigaction(interruptions[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaction(interruptions[i],
                      &(struct sigaction){.sa_handler = note_interruption, .sa_flags = SA_RESTART},
                      NULL);
    }
    void *shared =
        mmap(NULL, sizeof(uint32_t), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    trials->fatal_call = shared == MAP_FAILED ? NULL : shared;
    snprintf(trials->folder, sizeof trials->folder, "%s/jgfx-XXXXXX", parent);
    if (!trials->fatal_call || !mkdtemp(trials->folder)) {
        message("cannot make a folder for trials in %s: %s. Set TMPDIR.", parent, strerror(errno));
        return false;
    }
    snprintf(trials->path, sizeof trials->path, "%s/trial.jgfx", trials->folder);
    return true;
}

bool trials_write(struct trials *trials, const struct selection *selection) {
    int error = rewrite_to_scratch(selection, trials->path);
    if (error)
        message("cannot write %s: %s. Set TMPDIR to a place with more room.", trials->path,
                strerror(error));
    return !error;
}

static int stop_worker(struct trials *trials) {
    int status = 0;
    kill(trials->worker, SIGKILL);
    waitpid(trials->worker, &status, 0);
    close(trials->socket);
    trials->worker = 0;
    return status;
}

void trials_finish(struct trials *trials) {
    if (trials->worker)
        stop_worker(trials);
    if (*trials->path) {
        unlink(trials->path);
        rmdir(trials->folder);
    }
    if (trials->fatal_call)
        munmap((void *)trials->fatal_call, sizeof(uint32_t));
    if (trials_interruption) {
        fflush(stdout);
        signal(trials_interruption, SIG_DFL);
        raise(trials_interruption);
    }
}

/* A group of its own keeps Ctrl+C from looking like a result, and lets all of it be ended. */
static pid_t fork_child(bool shows_output) {
    fflush(NULL);
    pid_t child = fork();
    if (child >= 0)
        setpgid(child, 0);
    if (child)
        return child;
    int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
    for (size_t i = 0; i < COUNT_OF(interruptions); i++)
        signal(interruptions[i], SIG_DFL);
    signal(SIGTTOU, SIG_IGN);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    dup2(nothing, STDIN_FILENO);
    if (!shows_output)
        dup2(nothing, STDERR_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    return 0;
}

static bool send_line(int socket, const json_t *value) {
    char *text = json_dumps(value, JSON_COMPACT);
    size_t size = text ? strlen(text) + 1 : 0, at = 0;
    if (text)
        text[size - 1] = '\n';
    for (ssize_t sent; at < size && (sent = send(socket, text + at, size - at, MSG_NOSIGNAL)) > 0;)
        at += (size_t)sent;
    free(text);
    return size && at == size;
}

static _Noreturn void work(const struct trials *trials, const char *path, int socket) {
    static const int faults[] = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGTRAP, SIGALRM};
    static char stack[1 << 16];
    FILE *in = fdopen(socket, "r");
    worker_fatal_call = trials->fatal_call;
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        sigaction(faults[i],
                  &(struct sigaction){.sa_handler = note_call_and_die,
                                      .sa_flags = SA_ONSTACK | SA_RESETHAND},
                  NULL);
    for (json_t *question; in && (question = json_loadf(in, JSON_DISABLE_EOF_CHECK, NULL));
         path = trials->path) {
        json_t *sighting = observe(path, question);
        if (!send_line(socket, sighting))
            break;
        json_decref(sighting);
        json_decref(question);
    }
    _exit(EXIT_FAILURE);
}

static bool start_worker(struct trials *trials, const char *path) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    pid_t child = fork_child(false);
    close(ends[child != 0]);
    if (!child)
        work(trials, path, ends[1]);
    if (child < 0)
        close(ends[0]);
    trials->worker = child > 0 ? child : 0;
    trials->socket = ends[0];
    return child > 0;
}

static bool is_overdue(const struct trials *trials, double start, double grace) {
    return trials->timeout > 0 && now() - start > trials->timeout + grace;
}

/* NULL if the worker ended, or has to be. */
static json_t *receive(struct trials *trials, double start, bool *has_hung) {
    struct bytes text = {0};
    ssize_t got = 1;
    while (got > 0 && !(text.size && text.data[text.size - 1] == '\n') && !text.failed &&
           !trials_interruption && !is_overdue(trials, start, GRACE_SECONDS)) {
        char block[4096];
        if (!*has_hung && (*has_hung = is_overdue(trials, start, 0)))
            kill(trials->worker, SIGALRM);
        if (poll(&(struct pollfd){trials->socket, POLLIN, 0}, 1, 50) > 0 &&
            (got = read(trials->socket, block, sizeof block)) > 0)
            bytes_append(&text, block, (size_t)got);
    }
    json_t *sighting =
        text.size && !*has_hung ? json_loadb((char *)text.data, text.size, 0, NULL) : NULL;
    bytes_finish(&text);
    return sighting;
}

static json_t *describe_ending(int status, bool has_hung) {
    return has_hung ? json_string("a hang")
           : WIFSIGNALED(status)
               ? json_sprintf("signal %d (%s)", WTERMSIG(status), strsignal(WTERMSIG(status)))
               : json_sprintf("exit status %d", WEXITSTATUS(status));
}

static json_t *cannot_start(void) {
    return json_pack("{s:o}", "problem",
                     json_sprintf("cannot start a trial: %s.", strerror(errno)));
}

json_t *trials_observe(struct trials *trials, const char *path, json_t *question) {
    double start = now();
    bool has_hung = false;
    if (trials->worker && (trials->wants_fresh_worker || path != trials->path))
        stop_worker(trials);
    *trials->fatal_call = NO_CALL;
    bool has_started = trials->worker || start_worker(trials, path);
    json_t *sighting = !has_started                          ? cannot_start()
                       : send_line(trials->socket, question) ? receive(trials, start, &has_hung)
                                                             : NULL;
    json_decref(question);
    trials->count++;
    trials->latest_seconds = now() - start;
    if (sighting)
        return sighting;
    sighting = json_pack("{s:o}", "ending", describe_ending(stop_worker(trials), has_hung));
    if (*trials->fatal_call != NO_CALL)
        json_object_set_new(sighting, "call", json_integer(*trials->fatal_call));
    return sighting;
}

/* The path reaches the shell as "$1", so nothing in it is ever taken for a command. */
static _Noreturn void run_shell(const char *command, const char *path) {
    struct bytes script = {0};
    bool names_path = strstr(command, "{}") || strstr(command, "$1") || strstr(command, "${1");
    for (const char *at = command; *at; at++) {
        bool is_place = at[0] == '{' && at[1] == '}';
        bool is_quoted = is_place && at > command && strchr("'\"", at[-1]) && at[2] == at[-1];
        script.size -= is_quoted;
        bytes_append(&script, is_place ? "\"$1\"" : at, is_place ? 4 : 1);
        at += is_place + is_quoted;
    }
    bytes_append(&script, names_path ? "" : " \"$1\"", names_path ? 1 : 6);
    if (!script.failed)
        execl("/bin/sh", "sh", "-c", (const char *)script.data, "sh", path, (char *)NULL);
    _exit(127);
}

json_t *trials_run_command(struct trials *trials, const char *path, const char *command,
                           bool shows_output) {
    double start = now();
    int status = 0;
    pid_t child = fork_child(shows_output), ended = 0;
    if (!child)
        run_shell(command, path);
    if (child < 0)
        return cannot_start();
    while (!trials_interruption && !is_overdue(trials, start, 0) &&
           !(ended = waitpid(child, &status, WNOHANG)))
        poll(NULL, 0, 2);
    if (!ended) {
        kill(-child, SIGKILL);
        waitpid(child, &status, 0);
    }
    trials->count++;
    trials->latest_seconds = now() - start;
    return ended == child && !status
               ? json_pack("{s:s}", "sign", "passes")
               : json_pack("{s:o}", "ending", describe_ending(status, !ended));
}
