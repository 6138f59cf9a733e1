/* From the login to the agent's first packet. */
#include "core/base/message.h"
#include "core/remote/bundle.h"
#include "core/remote/client.h"
#include "core/remote/ssh.h"
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>

#define EXIT_TROUBLE 2
#define SSH_FAILED 255
#define MARK "jgfx-setup: "
#define MAX_CHATTER (16 << 20)

/* The only text that a remote shell ever reads, and none of it is the user's. It has no newline,
 * backslash, inner quote or exclamation mark, so that csh and fish hand it to sh unchanged.
 *
 * It keeps to what Yocto's BusyBox has. Without `head -c`, `take` reads the bundle with dd, whose
 * reads may come short, and never asks for more of them than the rest must need. tar's -m, where
 * there is one, spares warnings on a board whose clock is behind. Without `mv -T`, the folder gets
 * its final name first, so that it cannot land inside one that another login has just installed. */
static const char setup[] =
    "exec sh -c '"
    "say() { echo; echo \"" MARK "$1\"; }; "
    "is_whole() { test -x \"$1/bin/jgfx\" && test -x \"$1/bin/jgfx-capture\" && "
    "test -x \"$1/lib/jgfx/jgfx-agent\" && test -r \"$1/lib/jgfx/libjgfx-interposer.so\"; }; "
    "take() { got=0; while test $got -lt $size; do had=$got; "
    "dd bs=32768 count=$(((size - got + 32767) / 32768)) 2>/dev/null >>\"$1\" && "
    "got=$(($(wc -c <\"$1\"))) && test $got -gt $had || return; done; }; "
    "say \"$(uname -m)\"; read -r key || exit; "
    "cache=${XDG_CACHE_HOME:-$HOME/.cache}/jgfx; own=$cache/programs/$key; new=$own.$$; "
    "if is_whole \"$own\"; then say present; else rm -rf \"$new\"; "
    "mkdir -p \"$new/in\" && say missing && read -r size && take \"$new/packed\" && "
    "(cd \"$new/in\" && { tar -xzmof ../packed 2>/dev/null || tar -xzof ../packed; }) && "
    "for top in \"$new/in\" \"$new\"/in/*; do is_whole \"$top\" && break; done && "
    "mv \"$top\" \"$new/$key\" && "
    "{ is_whole \"$own\" || { rm -rf \"$own\"; mv \"$new/$key\" \"$cache/programs\"; }; }; "
    "rm -rf \"$new\"; is_whole \"$own\" || exit; say installed; fi; "
    "exec \"$own/lib/jgfx/jgfx-agent\" \"$cache\"'";

enum stage {
    LOGGING_IN,
    INSTALLING,
    STARTING,
    EXPLAINED,
    READY,
};

struct attempt {
    struct client *client;
    struct bundle bundle;
    int signal;
    struct error *error;
};

/* False once there is no point in waiting. */
static bool await_more(struct attempt *attempt) {
    struct client *client = attempt->client;
    size_t backlog = link_backlog(&client->link);
    if (client->link.is_down || client->link.incoming.size > MAX_CHATTER)
        return false;
    int number = client_wait(client);
    if (client->meter.total)
        meter_add(&client->meter, (long long)(backlog - link_backlog(&client->link)));
    /* A trigger has nothing to act on yet. */
    attempt->signal = number == SIGUSR1 ? 0 : number;
    return !attempt->signal;
}

/* Skips whatever the login prints before the script's next line. */
static bool await_line(struct attempt *attempt, char line[64]) {
    struct link *link = &attempt->client->link;
    do {
        const char *end;
        while (link->taken < link->incoming.size &&
               (end = memchr(link->incoming.data + link->taken, '\n',
                             link->incoming.size - link->taken))) {
            const char *start = (const char *)link->incoming.data + link->taken;
            int length = (int)(end - start) - (int)strlen(MARK);
            link->taken += (size_t)(end + 1 - start);
            if (length >= 0 && memcmp(start, MARK, strlen(MARK)) == 0)
                return snprintf(line, 64, "%.*s", length, start + strlen(MARK)) >= 0;
        }
    } while (await_more(attempt));
    return false;
}

static void send_line(struct link *link, const char *line) {
    bytes_append(&link->outgoing, line, strlen(line));
    bytes_append(&link->outgoing, "\n", 1);
}

static enum stage install(struct attempt *attempt) {
    struct client *client = attempt->client;
    struct bytes archive = {0};
    char line[64];
    enum stage reached = EXPLAINED;
    if (bundle_read(&attempt->bundle, &archive, attempt->error)) {
        snprintf(line, sizeof line, "%zu", archive.size);
        send_line(&client->link, line);
        bytes_append(&client->link.outgoing, archive.data, archive.size);
        meter_begin(&client->meter, (long long)archive.size, "installing jgfx on %s", client->host);
        reached = await_line(attempt, line) ? STARTING : INSTALLING;
        meter_hide(&client->meter);
    }
    bytes_finish(&archive);
    return reached;
}

static enum stage start_agent(struct attempt *attempt) {
    struct client *client = attempt->client;
    struct packet hello;
    char line[64];
    if (!await_line(attempt, line))
        return LOGGING_IN;
    if (!bundle_choose(&attempt->bundle, client->host, line, attempt->error))
        return EXPLAINED;
    send_line(&client->link, attempt->bundle.key);
    if (!await_line(attempt, line))
        return INSTALLING;
    bool is_missing = strcmp(line, "missing") == 0;
    enum stage reached = is_missing ? install(attempt) : STARTING;
    if (reached != STARTING)
        return reached;
    while (!link_receive(&client->link, &hello)) {
        if (!await_more(attempt))
            return STARTING;
    }
    if (strcmp(packet_word(&hello), LINK_VERSION) != 0) {
        error_set(attempt->error,
                  "%s is from another version of jgfx. Make it again with scripts/jetson-bundle.",
                  attempt->bundle.path);
        return EXPLAINED;
    }
    snprintf(client->cache, sizeof client->cache, "%s", packet_word(&hello));
    if (is_missing)
        message("installed jgfx on %s, in %s.", client->host, client->cache);
    return READY;
}

static void explain(const struct attempt *attempt, enum stage stage, int ssh_status) {
    const char *host = attempt->client->host;
    if (stage == LOGGING_IN && ssh_status == SSH_FAILED)
        error_set(attempt->error, "cannot log in to %s. Check that this works: ssh %s", host, host);
    else if (stage == LOGGING_IN)
        error_set(attempt->error,
                  "the login on %s did not run jgfx's command. Check that this works: ssh %s uname",
                  host, host);
    else if (stage == EXPLAINED)
        return;
    else if (ssh_status == SSH_FAILED || ssh_status < 0)
        error_set(attempt->error, "lost the link to %s before anything was started. Try again.",
                  host);
    else if (stage == INSTALLING)
        error_set(
            attempt->error,
            "cannot install %s on %s. It needs dd, tar, gzip and room in ~/.cache/jgfx there.",
            attempt->bundle.path, host);
    else if (attempt->bundle.is_archive)
        error_set(attempt->error,
                  "the programs of %s do not run on %s. They need aarch64, glibc 2.23, and a "
                  "~/.cache that is not mounted noexec.",
                  attempt->bundle.path, host);
    else
        error_set(
            attempt->error,
            "this machine's jgfx does not run on %s. Install there the libraries that it needs.",
            host);
}

static int take_signals(void) {
    static const int taken[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGUSR1};
    struct sigaction inherited;
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < sizeof taken / sizeof *taken; i++) {
        /* nohup is obeyed. */
        if (taken[i] != SIGHUP ||
            (sigaction(SIGHUP, NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN))
            sigaddset(&set, taken[i]);
    }
    sigprocmask(SIG_BLOCK, &set, NULL);
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    signal(SIGTTIN, SIG_IGN);
    signal(SIGCHLD, SIG_DFL);
    return signalfd(-1, &set, SFD_CLOEXEC | SFD_NONBLOCK);
}

/* The link must not take the number of a standard stream that was closed. */
static void fill_standard_streams(void) {
    int fd;
    while ((fd = open("/dev/null", O_RDWR)) >= 0 && fd <= STDERR_FILENO)
        continue;
    if (fd >= 0)
        close(fd);
}

int client_connect(struct client *client, const char *host, struct error *error) {
    struct attempt attempt = {.client = client, .error = error};
    fill_standard_streams();
    *client = (struct client){.host = host, .signals = take_signals()};
    client->ssh = ssh_start(host, setup, &client->link, error);
    if (client->ssh < 0)
        return EXIT_TROUBLE;
    enum stage stage = start_agent(&attempt);
    if (stage == READY)
        return 0;
    if (attempt.signal)
        kill(client->ssh, SIGHUP);
    int ssh_status = ssh_finish(client->ssh, &client->link);
    if (attempt.signal)
        return 128 + attempt.signal;
    explain(&attempt, stage, ssh_status);
    return EXIT_TROUBLE;
}
