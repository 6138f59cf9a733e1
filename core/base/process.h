/* Starts, awaits and ends child processes. A "status" is as waitpid gives it. */
#pragma once
#include "core/base/error.h"
#include <limits.h>
#include <sys/types.h>

/* As a stream, /dev/null. */
#define PROCESS_NOWHERE (-1)

struct process_setup {
    int input, output, errors; /* the child's streams; 0 leaves it this process's */
    int death_signal;          /* what it gets when the thread that started it ends; 0 for none */
    bool has_own_group;        /* so the terminal's signals miss it, and it is ended with its own */
    void (*prepare)(void *data); /* runs in the child, last; may be NULL */
    void *data;
};

/* Returns as fork does. */
pid_t process_fork(const struct process_setup *setup, struct error *error);
/* Runs `words[0]`, which is looked for in PATH, and returns once it runs. On failure, -1 with errno
 * set too. */
pid_t process_start(const char *const *words, const struct process_setup *setup,
                    struct error *error);
/* The same, for a program whose path is not its first word. */
pid_t process_start_as(const char *path, const char *const *words,
                       const struct process_setup *setup, struct error *error);
/* Runs it to its end. False if it did not start, or did not exit with 0. */
bool process_run(const char *const *words, const struct process_setup *setup, struct error *error);

int process_wait(pid_t process);
/* False if it still runs after that long. */
bool process_wait_for(pid_t process, double seconds, int *status);
/* Kills it, with its group if it leads one, and returns its status. */
int process_kill(pid_t process);
/* The exit status, or 128 + the signal. */
int process_shell_status(int status);

/* The running program's own path; empty if it cannot be told. */
void process_own_path(char path[PATH_MAX]);
