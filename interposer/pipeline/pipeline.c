#include "interposer/pipeline/pipeline.h"
#include "core/base/clock.h"
#include "interposer/common/loader.h"
#include "interposer/common/session.h"
#include "interposer/common/span_queue.h"
#include "interposer/pipeline/nvtx.h"
#include "interposer/pipeline/ranges.h"
#include <dlfcn.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static _Atomic cuda_flusher flush_cuda;
static pid_t flushing_process;

static void report(enum track_source source, const char *sentence) {
    struct track_problem *problem = &session.attached->track_problems[source];
    if (atomic_exchange(&problem->is_taken, true))
        return;
    snprintf(problem->sentence, sizeof problem->sentence, "%s", sentence);
    problem->is_set = true;
}

static bool wants_cuda(void) {
    session_attach();
    return session.channel && session.settings.cuda;
}

static void take_flusher(cuda_flusher flush) {
    flushing_process = getpid();
    flush_cuda = flush;
}

static void report_cuda_problem(const char *sentence) {
    report(SOURCE_CUDA, sentence);
}

static int64_t wanted_since(void) {
    return span_queue_since;
}

static void add_cuda_span(const struct event *event) {
    session.attached->has_cuda_spans = true;
    span_queue_add(event);
    span_queue_offer();
}

static void note_losses(uint32_t count) {
    if (span_queue_since)
        session.attached->lost_spans += count;
}

const struct injection_host pipeline_host = {nvtx_attach,         wants_cuda,   take_flusher,
                                             report_cuda_problem, wanted_since, add_cuda_span,
                                             note_losses};

/* Says so if it has. */
static bool has_other_tool(enum track_source source, const char *variable, const char *lacks) {
    char sentence[TRACK_PROBLEM_SIZE];
    const char *path = getenv(variable);
    if (!path || !*path || strcmp(basename(path), INJECTION_NAME) == 0)
        return false;
    snprintf(sentence, sizeof sentence,
             "%s names another tool, %.100s, so jgfx leaves %s to it. Unset the variable to have "
             "them in the capture.",
             variable, basename(path), lacks);
    report(source, sentence);
    return true;
}

/* The CUDA driver does the same as it starts, which may be sooner, or never. */
static void start_cuda(void) {
    char path[PATH_MAX];
    Dl_info own;
    if (!dladdr((void *)start_cuda, &own))
        return;
    snprintf(path, sizeof path, "%.*s" INJECTION_NAME,
             (int)(basename(own.dli_fname) - own.dli_fname), own.dli_fname);
    void *library = dlopen(path, RTLD_NOW);
    int (*start)(void) =
        library ? (int (*)(void))loader_dlsym(library, "InitializeInjection") : NULL;
    if (start)
        start();
    else
        report_cuda_problem("--cuda needs " INJECTION_NAME " in jgfx's lib/jgfx folder, so the "
                            "capture has no kernels or copies. Install jgfx again.");
    dlerror();
}

void pipeline_start(void) {
    static _Atomic bool has_started;
    if (has_started || !session.channel || session.settings.frame_times ||
        atomic_exchange(&has_started, true))
        return;
    int saved_errno = errno;
    has_other_tool(SOURCE_NVTX, NVTX_VARIABLE, "NVTX ranges");
    /* CUPTI serves one tool at a time. */
    if (session.settings.cuda && !has_other_tool(SOURCE_CUDA, CUDA_VARIABLE, "kernels and copies"))
        start_cuda();
    errno = saved_errno;
}

void pipeline_take_range(const char *name) {
    static const char track[] = TRACK_RANGE, domain[] = "ranges";
    if (name)
        range_push(&(struct range_facts){track, domain, .name = name});
    else
        range_pop(track, domain);
}

void pipeline_begin_range(void) {
    if (!span_queue_since)
        span_queue_since = clock_now_ns();
    ranges_announce(0);
    span_queue_write();
}

void pipeline_end_frame(bool ends_file, bool goes_on) {
    /* CUPTI's threads do not follow a fork. */
    if (flush_cuda && flushing_process == getpid())
        flush_cuda(ends_file || !goes_on);
    if (!goes_on) {
        ranges_announce(clock_now_ns());
        span_queue_since = 0;
    }
    span_queue_write();
}
