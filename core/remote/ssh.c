#include "core/remote/ssh.h"
#include "core/base/process.h"
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static bool is_host_name(const char *host) {
    for (const char *next = host; *next; next++) {
        if ((unsigned char)*next <= ' ' || strchr("'\"`$\\;&|<>(){}", *next))
            return false;
    }
    const char *at = strrchr(host, '@');
    return *host && *host != '-' && (!at || (at[1] && at[1] != '-'));
}

/* ssh stays in the terminal's foreground, to ask for a password. It must outlive Ctrl-C, which is
 * meant for the remote program, and it leaves a signal alone that it finds ignored. */
static void shield_from_signals(void *data) {
    static const int shielded[] = {SIGINT, SIGQUIT, SIGTERM, SIGUSR1};
    sigset_t blocked;
    (void)data;
    sigemptyset(&blocked);
    for (size_t i = 0; i < sizeof shielded / sizeof *shielded; i++) {
        signal(shielded[i], SIG_IGN);
        sigaddset(&blocked, shielded[i]);
    }
    sigprocmask(SIG_SETMASK, &blocked, NULL);
    signal(SIGTTIN, SIG_DFL);
}

static pid_t run_ssh(const char *host, const char *command, int input, int output) {
    const char *socket = getenv(SSH_SHARE_VARIABLE);
    /* A terminal would change the bytes, and a link that goes silent must be seen to end. */
    const char *words[16] = {
        "ssh", "-T", "-o", "RemoteCommand=none", "-o", "ServerAliveInterval=10"};
    size_t count = 6;
    if (socket) {
        const char *sharing[] = {"-o",  "ControlMaster=auto", "-o", "ControlPersist=60", "-S",
                                 socket};
        memcpy(words + count, sharing, sizeof sharing);
        count += sizeof sharing / sizeof *sharing;
    }
    words[count++] = host;
    words[count] = command;
    return process_start(words,
                         &(struct process_setup){input, output, .death_signal = SIGHUP,
                                                 .prepare = shield_from_signals},
                         NULL);
}

pid_t ssh_start(const char *host, const char *command, struct link *link, struct error *error) {
    int input[2], output[2];
    if (!is_host_name(host)) {
        error_set(error,
                  "'%s' is not a machine's name. --on takes what ssh does, as in: --on user@jetson",
                  host);
        return -1;
    }
    pid_t ssh = pipe2(input, O_CLOEXEC) == 0 && pipe2(output, O_CLOEXEC) == 0
                    ? run_ssh(host, command, input[0], output[1])
                    : -1;
    if (ssh < 0) {
        error_set(error, "cannot run ssh: %s.%s", strerror(errno),
                  errno == ENOENT ? " Install openssh-client." : "");
        return -1;
    }
    close(input[0]);
    close(output[1]);
    link_init(link, output[0], input[1]);
    return ssh;
}

int ssh_finish(pid_t ssh, struct link *link) {
    int status;
    link_finish(link);
    if (process_wait_for(ssh, 1, &status))
        return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
    /* SIGHUP lets it put the terminal back, if it is asking for a password. */
    kill(ssh, SIGHUP);
    if (!process_wait_for(ssh, 1, &status))
        process_kill(ssh);
    return -1;
}
