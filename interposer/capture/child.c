#include "interposer/capture/child.h"
#include "core/api/gl.h"
#include "core/base/message.h"
#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define LIBRARY_NAME "libjgfx-interposer.so"

static struct channel *signalled_channel;
static volatile sig_atomic_t forward_to, was_interrupted;

/* The terminal signals the program itself; what is sent to jgfx-capture alone is passed on. */
static void on_signal(int number, siginfo_t *info, void *unused) {
    int saved_errno = errno;
    (void)unused;
    if (number != SIGCHLD) {
        was_interrupted = true;
        if (info->si_code != SI_KERNEL && forward_to > 0)
            kill(forward_to, number);
    }
    channel_ring_doorbell(signalled_channel);
    errno = saved_errno;
}

/* The program inherits these as jgfx-capture found them. */
static struct changed_signal {
    int number;
    struct sigaction inherited;
} ignored[] = {{.number = SIGPIPE}, {.number = SIGXFSZ}, {.number = SIGUSR1}},
  caught[] = {{.number = SIGCHLD},
              {.number = SIGINT},
              {.number = SIGTERM},
              {.number = SIGHUP},
              {.number = SIGQUIT}};

void child_ignore_signals(void) {
    for (size_t i = 0; i < COUNT_OF(ignored); i++)
        sigaction(ignored[i].number, &(struct sigaction){.sa_handler = SIG_IGN},
                  &ignored[i].inherited);
}

/* Signals are held across the fork, so that none comes before there is a program to pass it to. */
static pid_t fork_with_signals(struct channel *channel) {
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART};
    sigset_t held, inherited_mask;
    signalled_channel = channel;
    sigemptyset(&held);
    for (size_t i = 0; i < COUNT_OF(caught); i++)
        sigaddset(&held, caught[i].number);
    sigprocmask(SIG_BLOCK, &held, &inherited_mask);
    for (size_t i = 0; i < COUNT_OF(caught); i++)
        sigaction(caught[i].number, &action, &caught[i].inherited);
    pid_t pid = fork();
    if (pid != 0) {
        forward_to = pid;
        sigprocmask(SIG_UNBLOCK, &held, NULL);
        return pid;
    }
    for (size_t i = 0; i < COUNT_OF(caught); i++)
        sigaction(caught[i].number, &caught[i].inherited, NULL);
    for (size_t i = 0; i < COUNT_OF(ignored); i++)
        sigaction(ignored[i].number, &ignored[i].inherited, NULL);
    sigprocmask(SIG_SETMASK, &inherited_mask, NULL);
    return 0;
}

static bool find_library(char *folder, size_t size) {
    char self[PATH_MAX] = "", path[PATH_MAX + 64];
    if (readlink("/proc/self/exe", self, sizeof self - 1) < 0)
        self[0] = '\0';
    snprintf(folder, size, "%s/lib/jgfx", dirname(dirname(self)));
    snprintf(path, sizeof path, "%s/" LIBRARY_NAME, folder);
    if (access(path, R_OK) != 0)
        message("cannot find %s. Keep the bin and lib folders side by side.", path);
    else if (strchr(folder, ':') || (strchr(folder, ' ') && strchr(folder, ';')))
        message("cannot preload from %s. Move jgfx to a folder whose path has no colon or "
                "semicolon.",
                folder);
    else
        return true;
    return false;
}

static void append_to_variable(const char *name, const char *addition) {
    const char *old = getenv(name);
    char *joined;
    if (asprintf(&joined, "%s%s%s", old ? old : "", old && *old ? ":" : "", addition) >= 0) {
        setenv(name, joined, 1);
        free(joined);
    }
}

/* jgfx goes last, nearest the driver, so that it records what other preloaded tools draw. */
static void set_environment(const char *folder, int channel_id) {
    char text[PATH_MAX + 64];
    snprintf(text, sizeof text, "%d", channel_id);
    setenv(CHANNEL_VARIABLE, text, 1);
    /* LD_PRELOAD splits at spaces and has no quoting; the search path does not split there. */
    bool has_space = strchr(folder, ' ');
    if (has_space)
        append_to_variable("LD_LIBRARY_PATH", folder);
    snprintf(text, sizeof text, "%s%s" LIBRARY_NAME, has_space ? "" : folder, has_space ? "" : "/");
    append_to_variable("LD_PRELOAD", text);
}

/* These come before jgfx's own variables, which add to what the user sets. */
static void apply_user_variables(const struct remote_options *place) {
    char **variables = (char **)place->variables.data, text[PATH_MAX];
    const char *display = place->display;
    if (place->folder && getcwd(text, sizeof text))
        setenv("PWD", text, 1);
    if (display) {
        snprintf(text, sizeof text, "%s%s", display[strspn(display, "0123456789.")] ? "" : ":",
                 display);
        bool is_wayland = !strchr(text, ':');
        setenv(is_wayland ? "WAYLAND_DISPLAY" : "DISPLAY", text, 1);
    }
    for (size_t i = 0; i < place->variables.size / sizeof *variables; i++)
        putenv(variables[i]);
}

static bool can_enter(const char *folder) {
    int fd = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    bool is_fine = fd >= 0 && access(folder, X_OK) == 0;
    if (!is_fine)
        message("cannot start the program in %s: %s. Check --cwd.", folder, strerror(errno));
    if (fd >= 0)
        close(fd);
    return is_fine;
}

static int report_not_started(const char *program, int error) {
    /* One folder in PATH that cannot be searched turns "not found" into "permission denied". */
    bool needs_path =
        (error == ENOENT || error == EACCES) && !strchr(program, '/') && access(program, X_OK) == 0;
    if (needs_path)
        message("%s was not found in PATH; nothing was saved. Try ./%s.", program, program);
    else if (error == ENOENT)
        message("%s was not found; nothing was saved.", program);
    else
        message("cannot run %s: %s; nothing was saved.", program, strerror(error));
    return needs_path || error == ENOENT ? 127 : 126;
}

int child_start(struct child *child, const struct options *options, const int streams[3],
                struct channel *channel, int channel_id) {
    char **command = options->command;
    const char *start_in = options->remote.folder;
    char folder[PATH_MAX + 16];
    int failure[2], error = 0;
    if (!find_library(folder, sizeof folder) || (start_in && !can_enter(start_in)))
        return 2;
    if (pipe2(failure, O_CLOEXEC) != 0)
        return report_not_started(command[0], errno);
    /* A wrapper script may leave the program running in the background. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    *child = (struct child){
        .pid = fork_with_signals(channel), .owner_status = -1, .has_descendants = true};
    if (child->pid == 0) {
        for (int fd = 0; fd < 3; fd++) {
            if (streams[fd] >= 0)
                dup2(streams[fd], fd);
        }
        if (!start_in || chdir(start_in) == 0) {
            apply_user_variables(&options->remote);
            set_environment(folder, channel_id);
            execvp(command[0], command);
        }
        error = errno;
        _exit(write(failure[1], &error, sizeof error) < 0 ? 126 : 127);
    }
    if (child->pid < 0)
        error = errno;
    close(failure[1]);
    if (!error && read(failure[0], &error, sizeof error) != sizeof error)
        error = 0;
    close(failure[0]);
    if (error == ENOENT && start_in && command[0][0] != '/' && strchr(command[0], '/')) {
        message("%s was not found in %s, which --cwd names; nothing was saved.", command[0],
                start_in);
        return 127;
    }
    return error ? report_not_started(command[0], error) : 0;
}

void child_poll(struct child *child, const struct channel *channel) {
    int status;
    pid_t ended;
    while ((ended = waitpid(-1, &status, WNOHANG)) > 0) {
        if ((uint32_t)ended == channel->owner_pid)
            child->owner_status = status;
        if (ended == child->pid) {
            forward_to = 0;
            child->has_ended = true;
            child->status = status;
        }
    }
    child->has_descendants = ended == 0;
}

int child_capturing_status(struct child *child, const struct channel *channel) {
    /* A process is seen to have gone a moment before it can be collected. */
    if (child->owner_status < 0 && channel->owner_pid &&
        !channel_process_is_alive(channel->owner_pid))
        waitpid((pid_t)channel->owner_pid, &child->owner_status, 0);
    return child->owner_status >= 0 ? child->owner_status : child->status;
}

bool child_was_interrupted(void) {
    return was_interrupted;
}

void child_stop(struct child *child, const struct channel *channel) {
    enum {
        TICK_MICROSECONDS = 5000,
        ASK_AT = 200,
        INSIST_AT = 600
    };
    for (int tick = 0; child_poll(child, channel), !child->has_ended; tick++) {
        if (tick == ASK_AT || tick == INSIST_AT)
            kill(child->pid, tick == ASK_AT ? SIGTERM : SIGKILL);
        usleep(TICK_MICROSECONDS);
    }
}

int child_exit_code(int status) {
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

void child_describe_end(int status, char *text, size_t size) {
    if (WIFSIGNALED(status))
        snprintf(text, size, "was killed by signal %d (%s)", WTERMSIG(status),
                 strsignal(WTERMSIG(status)));
    else
        snprintf(text, size, "exited with status %d", WEXITSTATUS(status));
}
