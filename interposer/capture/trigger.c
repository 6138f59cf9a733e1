#include "interposer/capture/trigger.h"
#include "core/base/clock.h"
#include "core/base/message.h"
#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#define PROCESS_NAME "jgfx-capture"
/* A trigger that no frame end has taken by then is worth a word. */
#define PATIENCE_US 3000000

static struct channel *_Atomic triggered_channel;
static volatile sig_atomic_t came_early;
static int64_t timer_us = INT64_MAX, remind_us = INT64_MAX;

static void fire(enum trigger trigger) {
    uint32_t none = TRIGGER_NONE;
    atomic_compare_exchange_strong(&triggered_channel->trigger, &none, trigger);
}

static void on_signal(int number) {
    (void)number;
    if (triggered_channel)
        fire(TRIGGER_USER);
    else
        came_early = true;
}

void trigger_listen(void) {
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_RESTART}, NULL);
    /* The file may have another name, or run under an emulator. */
    prctl(PR_SET_NAME, PROCESS_NAME);
}

void trigger_start(const struct options *options, struct channel *channel) {
    uint32_t count = options->settings.frames_per_trigger;
    sigset_t only;
    triggered_channel = channel;
    sigemptyset(&only);
    sigaddset(&only, SIGUSR1);
    sigprocmask(SIG_UNBLOCK, &only, NULL);
    if (came_early)
        fire(TRIGGER_USER);
    if (options->has_timer)
        timer_us = clock_now_us() + (int64_t)(options->timer_seconds * 1e6);
    if (options->settings.last_frames)
        message("keeping the last %u frame%s. To save them, %srun: jgfx-capture --trigger %d",
                options->settings.last_frames, options->settings.last_frames == 1 ? "" : "s",
                options->settings.repeats ? "press Enter or " : "", (int)getpid());
    else if (options->settings.repeats)
        message("waiting. To save %u frame%s, press Enter or run: jgfx-capture --trigger %d", count,
                count == 1 ? "" : "s", (int)getpid());
}

int trigger_poll(bool is_moving, bool *is_overdue) {
    static bool was_pending;
    *is_overdue = false;
    if (!triggered_channel)
        return INT_MAX;
    int64_t now = clock_now_us();
    if (now >= timer_us) {
        fire(TRIGGER_TIMER);
        timer_us = INT64_MAX;
    }
    bool is_pending = triggered_channel->trigger != TRIGGER_NONE && !is_moving;
    if (is_pending != was_pending)
        remind_us = is_pending ? now + PATIENCE_US : INT64_MAX;
    was_pending = is_pending;
    if ((*is_overdue = now >= remind_us))
        remind_us = INT64_MAX;
    int64_t milliseconds = (timer_us - now) / 1000 + 1;
    return milliseconds < INT_MAX ? (int)milliseconds : INT_MAX;
}

void trigger_stop(void) {
    signal(SIGUSR1, SIG_IGN);
    triggered_channel = NULL;
}

struct process {
    bool is_jgfx_capture, is_listening;
    pid_t parent;
};

static bool read_process(pid_t pid, struct process *process) {
    char line[256];
    snprintf(line, sizeof line, "/proc/%d/status", (int)pid);
    FILE *status = fopen(line, "re");
    if (!status)
        return false;
    *process = (struct process){0};
    bool has_ended = false;
    while (fgets(line, sizeof line, status)) {
        unsigned long long caught;
        process->is_jgfx_capture |= strcmp(line, "Name:\t" PROCESS_NAME "\n") == 0;
        has_ended |= strncmp(line, "State:\tZ", 8) == 0;
        sscanf(line, "PPid: %d", &process->parent);
        if (sscanf(line, "SigCgt: %llx", &caught) == 1)
            process->is_listening = caught >> (SIGUSR1 - 1) & 1;
    }
    fclose(status);
    return !has_ended;
}

static bool refuse_trigger(pid_t pid, const char *what_it_is, struct error *error) {
    return error_set(
        error,
        "process %d %s; nothing was triggered. Give the number that jgfx-capture --wait printed.",
        (int)pid, what_it_is);
}

bool trigger_send(pid_t pid, struct error *error) {
    struct process process;
    pid_t given = pid;
    if (!read_process(pid, &process))
        return refuse_trigger(given, "is not running", error);
    while (!process.is_jgfx_capture) {
        if (!(pid = process.parent) || !read_process(pid, &process))
            return refuse_trigger(given, "is neither jgfx-capture nor a program that it started",
                                  error);
    }
    if (!process.is_listening)
        return refuse_trigger(given, "belongs to a jgfx-capture that is not waiting for a trigger",
                              error);
    if (kill(pid, SIGUSR1) != 0)
        return refuse_trigger(given, errno == EPERM ? "belongs to another user" : "is not running",
                              error);
    return true;
}
