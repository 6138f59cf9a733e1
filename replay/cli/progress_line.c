#include "replay/cli/progress_line.h"
#include "core/base/clock.h"
#include "core/remote/link.h"
#include "replay/file/capture.h"
#include "replay/player/activity.h"
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

/* After the start, and after anything is printed. */
#define QUIET_SECONDS 0.75
#define INTERVAL_MICROSECONDS 250000
#define WIDEST 160

static struct {
    pthread_mutex_t lock;
    const char *command; /* NULL while there is no line */
    bool awaits_news, is_mid_line;
    double started, printed;
    int shown; /* columns */
    int stage;
    float done;
    size_t calls;
    char words[WIDEST];
} line = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void lock(void) {
    pthread_mutex_lock(&line.lock);
}

static void unlock(void) {
    pthread_mutex_unlock(&line.lock);
}

/* Spaces cover the last text, as on any terminal. */
static void show(const char *text, int length) {
    char out[2 * WIDEST + 4];
    int blanks = length < line.shown ? line.shown : 0;
    if (length || line.shown)
        write_all(STDERR_FILENO, out,
                  (size_t)snprintf(out, sizeof out, "%s%*s\r%.*s", blanks ? "\r" : "", blanks, "",
                                   length, text));
    line.shown = length;
}

/* Empty if nothing is known. A query may go through the frames several times. */
static void describe_activity(char *text, size_t size) {
    float done = activity.done;
    uint32_t call = activity.latest_call;
    line.stage += done >= 0 && done < line.done;
    line.done = done;
    if (*line.words)
        snprintf(text, size, "%s, ", line.words);
    else if (done > 0 && line.stage)
        snprintf(text, size, "stage %d, %d%%, ", line.stage + 1, (int)(done * 100));
    else if (done > 0)
        snprintf(text, size, "%d%%, ", (int)(done * 100));
    else if (call < line.calls)
        snprintf(text, size, "call %u of %zu, ", call, line.calls);
    else if (call != NO_CALL)
        snprintf(text, size, "call %u, ", call);
    else
        *text = '\0';
}

static bool is_in_background(void) {
    pid_t foreground = tcgetpgrp(STDERR_FILENO);
    return foreground > 0 && foreground != getpgrp();
}

static void update(void) {
    char news[WIDEST + 2], text[2 * WIDEST];
    struct winsize terminal = {0};
    double now = clock_now_seconds();
    describe_activity(news, sizeof news);
    if (!line.command || line.is_mid_line || now - line.printed < QUIET_SECONDS ||
        (line.awaits_news && !*news) || is_in_background())
        return;
    ioctl(STDERR_FILENO, TIOCGWINSZ, &terminal);
    /* Only the last row of a line that wraps could be taken away. */
    int room = terminal.ws_col && terminal.ws_col <= WIDEST ? terminal.ws_col - 1 : WIDEST,
        length = snprintf(text, sizeof text, "%s: %s: %s%.0f s", program_invocation_short_name,
                          line.command, news, now - line.started);
    show(text, length < room ? length : room);
}

static void *keep_updating(void *unused) {
    for (;;) {
        usleep(INTERVAL_MICROSECONDS);
        lock();
        update();
        unlock();
    }
    return unused;
}

static ssize_t write_stream(void *fd, const char *data, size_t size) {
    int stream = *(const int *)fd;
    lock();
    show("", 0);
    bool is_written = write_all(stream, data, size);
    int error = errno;
    /* What goes into a pipe may come out on the terminal, and into a file it may go on for long. */
    if (size && (stream == STDERR_FILENO || lseek(stream, 0, SEEK_CUR) < 0)) {
        line.is_mid_line = data[size - 1] != '\n' && (stream == STDERR_FILENO || isatty(stream));
        line.printed = clock_now_seconds();
    }
    unlock();
    errno = error;
    return is_written ? (ssize_t)size : 0;
}

static bool take_over(FILE **stream, const int *fd) {
    FILE *own = fopencookie((void *)fd, "w", (cookie_io_functions_t){.write = write_stream});
    if (!own)
        return false;
    setvbuf(own, NULL, *fd == STDERR_FILENO || isatty(*fd) ? _IOLBF : _IOFBF, 0);
    fflush(*stream);
    *stream = own;
    return true;
}

static void end(void) {
    lock();
    show("", 0);
    line.command = NULL;
    unlock();
}

static void leave_to_parent(void) {
    line.command = NULL;
    line.shown = 0;
    unlock();
}

void progress_line_begin(const char *command, bool awaits_news) {
    static const int fds[] = {STDOUT_FILENO, STDERR_FILENO};
    sigset_t all, earlier;
    pthread_t thread;
    if ((!isatty(STDERR_FILENO) && !getenv(ERRORS_REACH_TERMINAL)) ||
        !take_over(&stdout, &fds[0]) || !take_over(&stderr, &fds[1]))
        return;
    line.command = command;
    line.awaits_news = awaits_news;
    line.started = line.printed = clock_now_seconds();
    pthread_atfork(lock, unlock, leave_to_parent);
    atexit(end);
    /* Signals stay with the thread that does the work. */
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &earlier);
    if (pthread_create(&thread, NULL, keep_updating, NULL) == 0)
        pthread_detach(thread);
    pthread_sigmask(SIG_SETMASK, &earlier, NULL);
}

bool progress_line_is_on(void) {
    return line.command;
}

void progress_line_say(const char *text) {
    lock();
    snprintf(line.words, sizeof line.words, "%s", text);
    unlock();
}

void progress_line_expect(size_t calls) {
    lock();
    line.calls = calls;
    unlock();
}

void progress_line_follow(void *unused, const struct server_progress *progress) {
    (void)unused;
    /* The login is over, even if the far end waits for its GPU and has no call to name. */
    lock();
    line.awaits_news = false;
    unlock();
    if (progress->call >= 0)
        activity.latest_call = (uint32_t)progress->call;
    activity.done = (float)progress->percent / 100;
}
