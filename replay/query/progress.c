#include "replay/query/progress.h"
#include "replay/player/activity.h"
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#define INTERVAL_NANOSECONDS 250000000

static struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    const struct capture *_Atomic capture; /* NULL between queries */
    int fd;
    bool has_started;
} progress = {PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, NULL, -1, false};

/* One write, so that the line stays whole. The name is from jgfx's own table. */
static void report(void) {
    const struct capture *capture = progress.capture;
    uint32_t call = activity.call;
    int percent = (int)(activity.done * 100);
    char line[256], place[160] = "\"call\":null,\"name\":null", done[16] = "null";
    if (!capture)
        return;
    if (call != NO_CALL)
        snprintf(place, sizeof place, "\"call\":%u,\"name\":\"%.100s\"", call,
                 capture_signature(capture, call)->info->name);
    if (percent >= 0)
        snprintf(done, sizeof done, "%d", percent);
    int length = snprintf(line, sizeof line, "{\"progress\":{%s,\"percent\":%s}}\n", place, done);
    if (write(progress.fd, line, (size_t)length) < 0)
        return;
}

static void report_and_die(int signal_number) {
    report();
    raise(signal_number);
}

static void *report_while_busy(void *unused) {
    pthread_mutex_lock(&progress.lock);
    for (;;) {
        struct timespec due;
        clock_gettime(CLOCK_REALTIME, &due);
        due.tv_nsec += INTERVAL_NANOSECONDS;
        due = (struct timespec){due.tv_sec + due.tv_nsec / 1000000000, due.tv_nsec % 1000000000};
        if (!progress.capture)
            pthread_cond_wait(&progress.changed, &progress.lock);
        else if (pthread_cond_timedwait(&progress.changed, &progress.lock, &due) != 0)
            report();
    }
    return unused;
}

static void start(void) {
    static const int faults[] = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGTRAP};
    static char stack[1 << 16];
    pthread_t thread;
    /* A driver's compiler can run out of stack. */
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        sigaction(faults[i],
                  &(struct sigaction){.sa_handler = report_and_die,
                                      .sa_flags = SA_ONSTACK | SA_RESETHAND},
                  NULL);
    progress.has_started = pthread_create(&thread, NULL, report_while_busy, NULL) == 0;
}

static void watch(const struct capture *capture) {
    pthread_mutex_lock(&progress.lock);
    progress.capture = capture;
    pthread_cond_signal(&progress.changed);
    pthread_mutex_unlock(&progress.lock);
}

void progress_begin(const struct capture *capture, int fd) {
    if (!progress.has_started)
        start();
    progress.fd = fd;
    activity.done = -1;
    watch(capture);
}

void progress_end(void) {
    watch(NULL);
}
