#include "interposer/measure/stretches.h"
#include "core/format/event.h"
#include "interposer/common/session.h"
#include "interposer/common/stream.h"
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* A thread that lost less than this has not left its core. */
#define NOISE 20000
/* Shorter waits are in their frame's sum, and have no span. */
#define SHORTEST_GPU_WAIT 100000

struct accounts {
    int64_t time, ran;
    int64_t waited; /* or -1 if the kernel does not count it */
    long sleeps;
};

struct ended {
    enum stretch stretch;
    bool tells_waits;
    int64_t start, end, ran, waited;
};

static _Thread_local struct {
    uint32_t tid;
    unsigned count;
    struct accounts accounts;
    struct ended ended[6]; /* the most that lie between the records of two calls */
} thread __attribute__((tls_model("initial-exec")));

static void forget_tid(void) {
    thread.tid = 0;
}

static void watch_forks(void) {
    pthread_atfork(NULL, NULL, forget_tid);
}

uint32_t thread_tid(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (!thread.tid) {
        pthread_once(&once, watch_forks);
        thread.tid = (uint32_t)syscall(SYS_gettid);
    }
    return thread.tid;
}

/* The file is not kept open, since programs close descriptors that they do not know. Plain system
 * calls are no cancellation points. */
static void read_waits(struct accounts *accounts) {
    char text[80] = "";
    long long waited, turns;
    struct rusage usage = {0};
    long fd = syscall(SYS_openat, AT_FDCWD, "/proc/thread-self/schedstat", O_RDONLY | O_CLOEXEC);
    if (fd >= 0) {
        syscall(SYS_read, fd, text, sizeof text - 1);
        syscall(SYS_close, fd);
    }
    accounts->waited = sscanf(text, "%*s %lld %lld", &waited, &turns) == 2 && turns ? waited : -1;
    getrusage(RUSAGE_THREAD, &usage);
    accounts->sleeps = usage.ru_nvcsw;
}

static int64_t read_ran(void) {
    struct timespec used = {0};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return (int64_t)used.tv_sec * 1000000000 + used.tv_nsec;
}

static int64_t clamp(int64_t value, int64_t most) {
    return value < 0 ? 0 : value < most ? value : most;
}

static void keep(struct ended ended) {
    if (thread.count < COUNT_OF(thread.ended))
        thread.ended[thread.count++] = ended;
}

void stretch_end(enum stretch stretch, int64_t start, int64_t end) {
    int program_errno = errno;
    struct accounts before = thread.accounts, *now = &thread.accounts;
    bool has_span = stretch != STRETCH_JGFX && start >= before.time && before.time &&
                    end - start >= STRETCH_LONG;
    /* Asking for the time run lets the kernel take the core away, so that comes last. */
    if (has_span)
        read_waits(now);
    now->ran = read_ran();
    now->time = end;
    if (!has_span && (end - before.time) - (now->ran - before.ran) > NOISE)
        read_waits(now);
    errno = program_errno;
    if (!has_span)
        return;
    int64_t ran = clamp(now->ran - before.ran - (start - before.time), end - start),
            off_core = end - start - ran;
    bool has_slept = now->sleeps != before.sleeps;
    keep((struct ended){stretch, !has_slept || now->waited >= 0, start, end, ran,
                        has_slept ? clamp(now->waited - before.waited, off_core) : off_core});
}

void stretch_note_gpu_wait(int64_t start, int64_t end) {
    if (end - start >= SHORTEST_GPU_WAIT)
        keep((struct ended){STRETCH_GPU_WAIT, .start = start, .end = end});
}

static struct span_event describe_state(const struct ended *ended) {
    int64_t blocked = ended->end - ended->start - ended->ran - ended->waited;
    const char *name = ended->ran >= blocked && ended->ran >= ended->waited ? "running"
                       : ended->waited > blocked                            ? "waiting for a core"
                       : ended->tells_waits                                 ? "blocked"
                                                                            : "not running";
    struct span_event span = {
        TRACK_THREAD_STATE, ended->stretch == STRETCH_DRIVER ? "in GL" : "outside GL", name,
        .values = {{"ran_ns", ended->ran}, {"waited_ns", ended->waited}, {"blocked_ns", blocked}}};
    if (!ended->tells_waits) {
        span.values[1] = (struct span_value){"not_running_ns", blocked};
        span.values[2].name = NULL;
    }
    return span;
}

void stretches_record(void) {
    for (unsigned i = 0; i < thread.count && session.is_recording; i++) {
        const struct ended *ended = &thread.ended[i];
        struct event event = {EVENT_SPAN, ended->start, ended->end, thread_tid(),
                              .span = {TRACK_GPU_WAIT, .name = "waiting for the GPU"}};
        if (ended->stretch != STRETCH_GPU_WAIT)
            event.span = describe_state(ended);
        stream_put_event(&event);
    }
    thread.count = 0;
}
