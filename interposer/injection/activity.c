/* Has CUPTI record kernels and copies, and moves them to the clock of the GL calls. */
#include "core/base/clock.h"
#include "interposer/injection/parts.h"
#include "interposer/injection/records.h"
#include <dlfcn.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* A buffer is held back while any of its work is running, so a small one holds back little. */
#define BUFFER_SIZE ((size_t)64 << 10)
#define CLOCK_TRIES 3

/* CUPTI's own version numbers. */
#define CUDA_9_0 10
#define CUDA_11_1 14
#define CUDA_14_0 140000

typedef void (*buffer_giver)(uint8_t **buffer, size_t *size, size_t *most_records);
typedef void (*buffer_taker)(void *context, uint32_t stream, uint8_t *buffer, size_t size,
                             size_t used);

static struct {
    int (*GetVersion)(uint32_t *version);
    int (*GetResultString)(int result, const char **text);
    int (*GetTimestamp)(uint64_t *nanoseconds);
    int (*ActivityRegisterCallbacks)(buffer_giver give, buffer_taker take);
    int (*ActivityEnable)(int kind);
    int (*ActivityDisable)(int kind);
    int (*ActivityFlushAll)(uint32_t flags);
    int (*ActivityGetNextRecord)(uint8_t *buffer, size_t used, void **record);
    int (*ActivityGetNumDroppedRecords)(void *context, uint32_t stream, size_t *count);
} cupti;

static const int kinds[] = {ACTIVITY_CONCURRENT_KERNEL, ACTIVITY_MEMCPY, ACTIVITY_MEMSET};
static const struct injection_host *host;
static uint32_t version;
static pid_t process;
static _Atomic int64_t clock_offset;

/* CUPTI's clock is usually the time of day, which can be set, so this is done in every frame. The
 * try that took least is the one that was not interrupted. */
static void compare_clocks(void) {
    int64_t shortest = INT64_MAX, offset = clock_offset;
    for (int i = 0; i < CLOCK_TRIES; i++) {
        uint64_t theirs = 0;
        int64_t before = clock_now_ns();
        bool has_failed = cupti.GetTimestamp(&theirs);
        int64_t taken = clock_now_ns() - before;
        if (!has_failed && taken < shortest) {
            shortest = taken;
            offset = before + taken / 2 - (int64_t)theirs;
        }
    }
    clock_offset = offset;
}

static void give_buffer(uint8_t **buffer, size_t *size, size_t *most_records) {
    *buffer = calloc(1, BUFFER_SIZE);
    *size = *buffer ? BUFFER_SIZE : 0;
    *most_records = 0;
}

/* On any thread, CUPTI's own too. */
static void take_buffer(void *context, uint32_t stream, uint8_t *buffer, size_t size, size_t used) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    int64_t since = host->wanted_since(), offset = clock_offset;
    size_t dropped = 0;
    struct event event;
    (void)size;
    pthread_mutex_lock(&lock);
    for (void *record = NULL;
         since && used && !cupti.ActivityGetNextRecord(buffer, used, &record);) {
        if (!span_from_record(record, &event) || event.end + offset < since)
            continue;
        event.start += offset;
        event.end += offset;
        host->add_cuda_span(&event);
    }
    pthread_mutex_unlock(&lock);
    if (!cupti.ActivityGetNumDroppedRecords(context, stream, &dropped) && dropped)
        host->note_losses((uint32_t)dropped);
    free(buffer);
}

/* Older versions may wait for the GPU in any flush, which would change what is being measured. */
static void flush(bool is_last) {
    compare_clocks();
    if (is_last || version >= CUDA_11_1)
        cupti.ActivityFlushAll(is_last ? ACTIVITY_FLUSH_FORCED : 0);
}

static void flush_at_exit(void) {
    if (getpid() == process && host->wanted_since())
        flush(true);
}

static bool find_functions(void *library) {
#define FIND(name) (cupti.name = (__typeof__(cupti.name))dlsym(library, "cupti" #name))
    return FIND(GetVersion) && FIND(GetResultString) && FIND(GetTimestamp) &&
           FIND(ActivityRegisterCallbacks) && FIND(ActivityEnable) && FIND(ActivityDisable) &&
           FIND(ActivityFlushAll) && FIND(ActivityGetNextRecord) &&
           FIND(ActivityGetNumDroppedRecords);
#undef FIND
}

static void report_refusal(int result) {
    char sentence[400];
    const char *name = NULL;
    cupti.GetResultString(result, &name);
    snprintf(sentence, sizeof sentence, "CUPTI refused with %.80s (%d)" LACKS "%s",
             name ? name : "an error", result,
             result == RESULT_INSUFFICIENT_PRIVILEGES
                 ? "This user may not profile the GPU: run jgfx-capture as root."
                 : "It needs an NVIDIA driver at least as new as itself, no other profiler in the "
                   "program, and on some boards root.");
    host->report_cuda_problem(sentence);
}

static int enable(void) {
    int result = cupti.ActivityRegisterCallbacks(give_buffer, take_buffer);
    for (size_t i = 0; !result && i < COUNT_OF(kinds); i++) {
        result = cupti.ActivityEnable(kinds[i]);
        for (size_t done = 0; result && done < i; done++)
            cupti.ActivityDisable(kinds[done]);
    }
    return result;
}

void activity_start(const struct injection_host *given) {
    const char *problem;
    void *library = cupti_open(&problem);
    host = given;
    if (!library) {
        host->report_cuda_problem(problem);
        return;
    }
    if (!find_functions(library) || cupti.GetVersion(&version) || version < CUDA_9_0 ||
        version >= CUDA_14_0) {
        host->report_cuda_problem(
            "this CUPTI is not one of CUDA 9 to 13, whose records jgfx knows" LACKS
            "Name another with --env JGFX_CUPTI=PATH.");
        return;
    }
    int result = enable();
    if (result) {
        report_refusal(result);
        return;
    }
    process = getpid();
    compare_clocks();
    host->take_flusher(flush);
    atexit(flush_at_exit);
}
