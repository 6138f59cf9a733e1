#include "replay/output/rewrite/trials.h"
#include "core/base/clock.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define TICK_SECONDS 0.05

volatile sig_atomic_t trials_interruption;

static const int interruptions[] = {SIGINT, SIGTERM, SIGHUP};

static void note_interruption(int signal_number) {
    trials_interruption = signal_number;
}

static void prepare_child(void *data) {
    (void)data;
    for (size_t i = 0; i < COUNT_OF(interruptions); i++)
        signal(interruptions[i], SIG_DFL);
    signal(SIGTTOU, SIG_IGN);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
}

/* A group of its own keeps Ctrl+C from looking like a result, and lets all of it be ended. */
static struct process_setup child_setup(bool shows_output) {
    return (struct process_setup){.input = PROCESS_NOWHERE,
                                  .output = STDERR_FILENO,
                                  .errors = shows_output ? 0 : PROCESS_NOWHERE,
                                  .death_signal = SIGKILL,
                                  .has_own_group = true,
                                  .prepare = prepare_child};
}

/* Only a new worker is given the original. */
static json_t *answer_question(void *data, json_t *question, int progress_fd) {
    struct trials *trials = data;
    json_t *sighting = observe(trials->observed_path, question, progress_fd);
    trials->observed_path = trials->path;
    return sighting;
}

bool trials_init(struct trials *trials, struct error *error) {
    const char *named = getenv("TMPDIR"), *parent = named && *named ? named : "/tmp";
    *trials = (struct trials){.worker.setup = {.answer = answer_question,
                                               .process = child_setup(false),
                                               .interruption = &trials_interruption,
                                               .data = trials}};
    for (size_t i = 0; i < COUNT_OF(interruptions); i++) {
        struct sigaction action;
        if (sigaction(interruptions[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaction(interruptions[i],
                      &(struct sigaction){.sa_handler = note_interruption, .sa_flags = SA_RESTART},
                      NULL);
    }
    snprintf(trials->folder, sizeof trials->folder, "%s/jgfx-XXXXXX", parent);
    if (!mkdtemp(trials->folder))
        return error_set(error, "cannot make a folder for trials in %s: %s. Set TMPDIR.", parent,
                         strerror(errno));
    snprintf(trials->path, sizeof trials->path, "%s/trial.jgfx", trials->folder);
    return true;
}

bool trials_write(struct trials *trials, const struct selection *selection, struct error *error) {
    int number = rewrite_to_scratch(selection, trials->path);
    return !number || error_set(error, "cannot write %s: %s. Set TMPDIR to a place with more room.",
                                trials->path, strerror(number));
}

void trials_finish(struct trials *trials) {
    server_stop(&trials->worker);
    if (*trials->path) {
        unlink(trials->path);
        rmdir(trials->folder);
    }
    if (trials_interruption) {
        fflush(stdout);
        signal(trials_interruption, SIG_DFL);
        raise(trials_interruption);
    }
}

static json_t *describe_ending(const struct server_ending *ending) {
    int number = ending->signal_number;
    return json_pack("{s:o,s:o*}", "ending",
                     ending->has_hung ? json_string("a hang")
                     : number         ? json_sprintf("signal %d (%s)", number, strsignal(number))
                                      : json_sprintf("exit status %d", ending->exit_status),
                     "call", ending->blamed_call < 0 ? NULL : json_integer(ending->blamed_call));
}

static json_t *describe_problem(const struct error *error) {
    return json_pack("{s:s}", "problem", error->text);
}

json_t *trials_observe(struct trials *trials, const char *path, json_t *question) {
    double start = clock_now_seconds();
    struct error error;
    if (trials->wants_fresh_worker || path != trials->path)
        server_stop(&trials->worker);
    trials->observed_path = path;
    trials->worker.setup.timeout = trials->timeout;
    if (!trials->worker.process && !server_start(&trials->worker, &error)) {
        json_decref(question);
        return describe_problem(&error);
    }
    json_t *sighting = server_ask(&trials->worker, question, NULL, NULL);
    trials->count++;
    trials->latest_seconds = clock_now_seconds() - start;
    return sighting ? sighting : describe_ending(&trials->worker.ending);
}

/* The path reaches the shell as "$1", so nothing in it is ever taken for a command. */
static pid_t start_shell(const char *command, const char *path, bool shows_output,
                         struct error *error) {
    struct process_setup setup = child_setup(shows_output);
    struct bytes script = {0};
    pid_t shell = -1;
    bool names_path = strstr(command, "{}") || strstr(command, "$1") || strstr(command, "${1");
    for (const char *at = command; *at; at++) {
        bool is_place = at[0] == '{' && at[1] == '}';
        bool is_quoted = is_place && at > command && strchr("'\"", at[-1]) && at[2] == at[-1];
        script.size -= is_quoted;
        bytes_append(&script, is_place ? "\"$1\"" : at, is_place ? 4 : 1);
        at += is_place + is_quoted;
    }
    bytes_append(&script, names_path ? "" : " \"$1\"", names_path ? 1 : 6);
    if (script.failed)
        error_set(error, "out of memory.");
    else
        shell =
            process_start((const char *[]){"/bin/sh", "-c", (char *)script.data, "sh", path, NULL},
                          &setup, error);
    bytes_finish(&script);
    return shell;
}

json_t *trials_run_command(struct trials *trials, const char *path, const char *command,
                           bool shows_output) {
    double start = clock_now_seconds();
    struct server_ending ending = {.blamed_call = -1};
    struct error error;
    int status;
    pid_t shell = start_shell(command, path, shows_output, &error);
    if (shell < 0)
        return describe_problem(&error);
    while (!ending.has_hung && !process_wait_for(shell, TICK_SECONDS, &status))
        ending.has_hung = trials_interruption ||
                          (trials->timeout > 0 && clock_now_seconds() - start > trials->timeout);
    if (ending.has_hung)
        status = process_kill(shell);
    trials->count++;
    trials->latest_seconds = clock_now_seconds() - start;
    ending.signal_number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    ending.exit_status = WEXITSTATUS(status);
    return status || ending.has_hung ? describe_ending(&ending)
                                     : json_pack("{s:s}", "sign", "passes");
}
