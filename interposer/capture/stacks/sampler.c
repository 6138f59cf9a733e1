/* Samples the program's stacks from outside: a blocked thread's through
 * /proc/PID/task/TID/syscall and process_vm_readv, and a running one's through perf_event_open.
 * The kernel does not tell a blocked thread's frame pointer, so walk.c looks for it on the
 * stack. */
#include "interposer/capture/stacks/sampler.h"
#include "core/base/clock.h"
#include "core/base/message.h"
#include "interposer/capture/device/history.h"
#include "interposer/capture/stacks/running.h"
#include "interposer/capture/stacks/target.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#define MILLISECOND ((int64_t)1000000)
#define TURN (4 * MILLISECOND)
/* How long a gap must be for the drawing thread to be sampled, and for the others. */
#define LONG_GAP (6 * MILLISECOND)
#define VERY_LONG_GAP (50 * MILLISECOND)
#define MAX_THREADS 128

enum refusal {
    REFUSED_ALL,
    REFUSED_RUNNING,
    REFUSAL_COUNT
};

static const char *const refusals[REFUSAL_COUNT] = {
    "the kernel does not let jgfx-capture read the program's stacks, so none were sampled between "
    "calls. Set kernel.yama.ptrace_scope to 1 with sysctl, or capture as root.",
    "the kernel refuses perf_event_open, so stacks between calls were sampled only where a thread "
    "was blocked. Set kernel.perf_event_paranoid to 2 with sysctl, or capture as root."};

static const struct channel *channel;
static _Atomic bool was_refused[REFUSAL_COUNT];

struct gap {
    pid_t process, thread;
    int64_t start;
    int64_t due, others_due;
    struct map sampled; /* by thread: the time up to which its samples reach */
};

static void refuse(enum refusal refusal) {
    if (!atomic_exchange(&was_refused[refusal], true))
        message("%s", refusals[refusal]);
}

static bool read_thread_file(const struct gap *gap, pid_t thread, const char *name, char *text,
                             size_t size) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/task/%d/%s", (int)gap->process, (int)thread, name);
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    ssize_t count = fd < 0 ? -1 : read(fd, text, size - 1);
    int cause = errno;
    if (fd >= 0)
        close(fd);
    text[count > 0 ? count - 1 : 0] = '\0';
    errno = cause;
    return count > 0;
}

static bool is_still_open(const struct gap *gap) {
    return channel->outside_gl_since == gap->start;
}

static bool awaits_others(long call) {
#ifdef SYS_poll
    if (call == SYS_poll || call == SYS_select || call == SYS_epoll_wait)
        return true;
#endif
    return call == SYS_futex || call == SYS_ppoll || call == SYS_pselect6 ||
           call == SYS_epoll_pwait;
}

static bool can_read_stack(struct registers registers) {
    uint64_t word;
    if (target_read(registers.stack_pointer, &word, sizeof word))
        return true;
    if (errno == EPERM || errno == ENOSYS)
        refuse(REFUSED_ALL);
    return false;
}

/* `call` is a line of /proc's "syscall", which ends with the stack pointer and the pc. */
static bool walk_blocked(const struct gap *gap, pid_t thread, char *call, struct bytes *places) {
    char again[256];
    const char *pc = strrchr(call, ' '),
               *stack = pc ? memrchr(call, ' ', (size_t)(pc - call)) : NULL;
    if (!stack)
        return false;
    struct registers registers = {strtoull(pc, NULL, 16),
                                  .stack_pointer = strtoull(stack, NULL, 16)};
    target_begin(gap->process, registers.pc);
    if (!can_read_stack(registers))
        return false;
    walk_stack(registers, places);
    /* A thread that woke meanwhile has changed its stack. */
    return read_thread_file(gap, thread, "syscall", again, sizeof again) &&
           strcmp(call, again) == 0;
}

static bool walk_running(const struct gap *gap, pid_t thread, struct bytes *places) {
    struct running_sample sample;
    if (was_refused[REFUSED_RUNNING])
        return false;
    if (!running_sample(thread, &sample)) {
        if (errno && errno != ESRCH && errno != ENOMEM)
            refuse(REFUSED_RUNNING);
        return false;
    }
    if (sample.time < gap->start)
        return false;
    target_begin(gap->process, sample.registers.pc);
    target_use_copy(sample.registers.stack_pointer, sample.stack);
    walk_stack(sample.registers, places);
    return true;
}

static void sample_thread(struct gap *gap, pid_t thread) {
    char call[256], name[32];
    struct bytes places = {0};
    int64_t now = clock_now_ns(), reached = (int64_t)map_get(&gap->sampled, (uint64_t)thread);
    if (!read_thread_file(gap, thread, "syscall", call, sizeof call)) {
        if (errno == EPERM || errno == EACCES)
            refuse(REFUSED_ALL);
        return;
    }
    enum thread_state state = *call == 'r'                            ? THREAD_RUNNING
                              : awaits_others(strtol(call, NULL, 10)) ? THREAD_AWAITING_OTHERS
                                                                      : THREAD_BLOCKED;
    bool is_taken =
        is_still_open(gap) && (state == THREAD_RUNNING ? walk_running(gap, thread, &places)
                                                       : walk_blocked(gap, thread, call, &places));
    if (is_taken && !places.failed && is_still_open(gap)) {
        read_thread_file(gap, thread, "comm", name, sizeof name);
        history_add(&(struct event){
            EVENT_STACK, reached ? reached : gap->start, now, (uint32_t)thread,
            .stack = {state, name, {places.data, places.data + places.size, false}}});
    }
    /* A time in which it was seen to run must not go to the place where it next blocks. */
    if (is_taken || (state == THREAD_RUNNING && was_refused[REFUSED_RUNNING]))
        map_put(&gap->sampled, (uint64_t)thread, (uint64_t)now);
    bytes_finish(&places);
}

static void sample_others(struct gap *gap) {
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/task", (int)gap->process);
    DIR *tasks = opendir(path);
    struct dirent *entry;
    for (int i = 0; tasks && i < MAX_THREADS && is_still_open(gap) && (entry = readdir(tasks));
         i++) {
        pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);
        if (thread && thread != gap->thread)
            sample_thread(gap, thread);
    }
    if (tasks)
        closedir(tasks);
}

/* Ever more seldom, so that a program that idles for an hour leaves few samples. */
static void take_turn(struct gap *gap) {
    int64_t now = clock_now_ns(), length = now - gap->start;
    if (now >= gap->due) {
        sample_thread(gap, gap->thread);
        gap->due = now + length / 16;
    }
    if (now >= gap->others_due) {
        sample_others(gap);
        gap->others_due = now + length / 6;
    }
}

static void *run(void *unused) {
    struct gap gap = {0};
    while (!channel->is_abandoned && !was_refused[REFUSED_ALL]) {
        int64_t since = channel->outside_gl_since;
        if (since != gap.start) {
            running_pause();
            map_finish(&gap.sampled);
            gap = (struct gap){(pid_t)channel->owner_pid, (pid_t)channel->drawing_tid, since,
                               since + LONG_GAP, .others_due = since + VERY_LONG_GAP};
        }
        if (since)
            take_turn(&gap);
        nanosleep(&(struct timespec){0, TURN}, NULL);
    }
    running_pause();
    map_finish(&gap.sampled);
    return unused;
}

void stack_sampler_start(const struct channel *watched) {
    sigset_t all, old;
    pthread_t thread;
    channel = watched;
    /* Signals are for the main thread. */
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &old);
    if (pthread_create(&thread, NULL, run, NULL) == 0)
        pthread_detach(thread);
    pthread_sigmask(SIG_SETMASK, &old, NULL);
}

void stack_sampler_describe(struct writer *writer) {
    if (channel)
        writer_add_fact(writer, "sampling",
                        was_refused[REFUSED_ALL]       ? refusals[REFUSED_ALL]
                        : was_refused[REFUSED_RUNNING] ? refusals[REFUSED_RUNNING]
                                                       : "yes");
}
