#include "core/base/process.h"
#include "core/base/clock.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define EXIT_NOT_RUN 127
/* A process that is stuck in a GPU's kernel driver may outlast SIGKILL. */
#define SECONDS_TO_DIE 5
#define LONGEST_NAP_MICROSECONDS 4000

static bool set_stream(int stream, int fd) {
    if (fd == PROCESS_NOWHERE && (fd = open("/dev/null", O_RDWR | O_CLOEXEC)) < 0)
        return false;
    return !fd || (dup2(fd, stream) >= 0 && fcntl(stream, F_SETFD, 0) == 0);
}

pid_t process_fork(const struct process_setup *setup, struct error *error) {
    pid_t parent = getpid();
    fflush(NULL);
    pid_t child = fork();
    /* Both sides do this, so that neither has to wait for the other. */
    if (child >= 0 && setup->has_own_group)
        setpgid(child, 0);
    if (child < 0)
        error_set(error, "cannot start a process: %s.", strerror(errno));
    if (child)
        return child;
    if (setup->death_signal && prctl(PR_SET_PDEATHSIG, setup->death_signal) == 0 &&
        getppid() != parent)
        _exit(EXIT_NOT_RUN);
    if (!set_stream(STDIN_FILENO, setup->input) || !set_stream(STDERR_FILENO, setup->errors) ||
        !set_stream(STDOUT_FILENO, setup->output))
        _exit(EXIT_NOT_RUN);
    if (setup->prepare)
        setup->prepare(setup->data);
    return 0;
}

pid_t process_start_as(const char *path, const char *const *words,
                       const struct process_setup *setup, struct error *error) {
    int witness[2] = {-1, -1};
    pid_t child = pipe2(witness, O_CLOEXEC) == 0 ? process_fork(setup, NULL) : -1;
    if (!child) {
        execvp(path, (char *const *)words);
        int number = errno;
        _exit(write(witness[1], &number, sizeof number) > 0 ? EXIT_NOT_RUN : EXIT_NOT_RUN - 1);
    }
    int failure = child < 0 ? errno : 0;
    close(witness[1]);
    while (child > 0 && read(witness[0], &failure, sizeof failure) < 0 && errno == EINTR)
        continue;
    close(witness[0]);
    if (!failure)
        return child;
    if (child > 0)
        process_wait(child);
    error_set(error, "cannot run %s: %s.", path, strerror(failure));
    errno = failure;
    return -1;
}

pid_t process_start(const char *const *words, const struct process_setup *setup,
                    struct error *error) {
    return process_start_as(words[0], words, setup, error);
}

bool process_run(const char *const *words, const struct process_setup *setup, struct error *error) {
    pid_t child = process_start(words, setup, error);
    return child > 0 && (!process_wait(child) || error_set(error, "%s failed.", words[0]));
}

int process_wait(pid_t process) {
    int status = 0;
    while (waitpid(process, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
}

bool process_wait_for(pid_t process, double seconds, int *status) {
    double deadline = clock_now_seconds() + seconds;
    *status = 0;
    for (unsigned nap = 100; waitpid(process, status, WNOHANG) == 0;
         nap += nap < LONGEST_NAP_MICROSECONDS ? nap / 2 : 0) {
        if (clock_now_seconds() >= deadline)
            return false;
        usleep(nap);
    }
    return true;
}

int process_kill(pid_t process) {
    int status;
    kill(getpgid(process) == process ? -process : process, SIGKILL);
    return process_wait_for(process, SECONDS_TO_DIE, &status) ? status : SIGKILL;
}

int process_shell_status(int status) {
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

void process_own_path(char path[PATH_MAX]) {
    ssize_t length = readlink("/proc/self/exe", path, PATH_MAX - 1);
    path[length > 0 ? length : 0] = '\0';
}
