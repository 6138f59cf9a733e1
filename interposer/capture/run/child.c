#include "interposer/capture/run/child.h"
#include "core/api/gl.h"
#include "core/base/message.h"
#include "core/base/process.h"
#include "interposer/common/launch.h"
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

static bool find_library(char *path, size_t size) {
    char self[PATH_MAX];
    process_own_path(self);
    const char *root = dirname(dirname(self));
    snprintf(path, size, "%s/lib/jgfx/" LIBRARY_NAME, root);
    if (access(path, R_OK) != 0)
        message("cannot find %s. Keep the bin and lib folders side by side.", path);
    else if (strchr(root, ':') || (strchr(root, ' ') && strchr(root, ';')))
        message("cannot preload from %s/lib/jgfx. Move jgfx to a folder whose path has no colon or "
                "semicolon.",
                root);
    else
        return true;
    return false;
}

static int adopt_variables(const struct launch *launch, char *const *variables) {
    (void)launch;
    if (variables == environ)
        return 0;
    for (; *variables; variables++) /* NOLINT: the environment owns the copies */
        putenv(strdup(*variables));
    return 0;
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

struct preparation {
    const struct remote_options *place;
    struct launch launch;
    sigset_t inherited_mask;
};

static void prepare_child(void *data) {
    struct preparation *preparation = data;
    for (size_t i = 0; i < COUNT_OF(caught); i++)
        sigaction(caught[i].number, &caught[i].inherited, NULL);
    for (size_t i = 0; i < COUNT_OF(ignored); i++)
        sigaction(ignored[i].number, &ignored[i].inherited, NULL);
    sigprocmask(SIG_SETMASK, &preparation->inherited_mask, NULL);
    if (preparation->place->folder && chdir(preparation->place->folder) != 0)
        _exit(126);
    apply_user_variables(preparation->place);
    unsetenv(CHANNEL_VARIABLE);
    preparation->launch.variables = environ;
    launch_run(&preparation->launch);
}

/* Signals are held meanwhile, so that none comes before there is a program to pass it to. */
static pid_t start_with_signals(char **command, const int streams[3],
                                struct preparation *preparation) {
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_RESTART};
    sigset_t held;
    sigemptyset(&held);
    for (size_t i = 0; i < COUNT_OF(caught); i++)
        sigaddset(&held, caught[i].number);
    sigprocmask(SIG_BLOCK, &held, &preparation->inherited_mask);
    for (size_t i = 0; i < COUNT_OF(caught); i++)
        sigaction(caught[i].number, &action, &caught[i].inherited);
    const struct process_setup setup = {.input = streams[0] < 0 ? 0 : streams[0],
                                        .output = streams[1] < 0 ? 0 : streams[1],
                                        .errors = streams[2] < 0 ? 0 : streams[2],
                                        .prepare = prepare_child,
                                        .data = preparation};
    forward_to = process_start((const char *const *)command, &setup, NULL);
    sigprocmask(SIG_UNBLOCK, &held, NULL);
    return forward_to;
}

int child_start(struct child *child, const struct options *options, const int streams[3],
                struct channel *channel, int channel_id) {
    char **command = options->command;
    const char *start_in = options->remote.folder;
    char library[PATH_MAX + 64];
    if (!find_library(library, sizeof library) || (start_in && !can_enter(start_in)))
        return 2;
    struct preparation preparation = {.place = &options->remote,
                                      .launch = {library, channel_id, command[0],
                                                 .searches_path = true, .start = adopt_variables}};
    /* A wrapper script may leave the program running in the background. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    signalled_channel = channel;
    *child = (struct child){.pid = start_with_signals(command, streams, &preparation),
                            .owner_status = -1,
                            .has_descendants = true};
    int error = child->pid < 0 ? errno : 0;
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

void child_describe_end(int status, char *text, size_t size) {
    if (WIFSIGNALED(status))
        snprintf(text, size, "was killed by signal %d (%s)", WTERMSIG(status),
                 strsignal(WTERMSIG(status)));
    else
        snprintf(text, size, "exited with status %d", WEXITSTATUS(status));
}
