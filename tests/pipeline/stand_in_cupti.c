/* CUPTI's activity interface, over the stand-in driver. It writes records by their byte offsets,
 * and hands buffers over on another thread. STAND_IN_CUPTI_VERSION is its version, and
 * STAND_IN_CUPTI_ERROR what it refuses with. */
#include "stand_in.h"
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define RECORD_SIZE 208
#define NO_MORE_RECORDS 12

static void (*ask_for_buffer)(uint8_t **buffer, size_t *size, size_t *most);
static void (*hand_over)(void *context, uint32_t stream, uint8_t *buffer, size_t size, size_t used);
static uint8_t *buffer;
static size_t buffer_size, used;
static unsigned enabled;

static int setting(const char *name, int fallback) {
    const char *text = getenv(name);
    return text ? (int)strtol(text, NULL, 10) : fallback;
}

static void *deliver(void *unused) {
    hand_over(NULL, 0, buffer, buffer_size, used);
    buffer = NULL;
    used = 0;
    return unused;
}

static void deliver_on_thread(void) {
    pthread_t thread;
    if (buffer && pthread_create(&thread, NULL, deliver, NULL) == 0)
        pthread_join(thread, NULL);
}

static void put(size_t offset, size_t size, uint64_t value) {
    memcpy(buffer + used + offset, &value, size);
}

static void record(const struct stand_in_work *work) {
    unsigned kind = work->kernel ? 10 : work->direction ? 1 : 2;
    size_t most;
    if (!(enabled & 1u << kind))
        return;
    if (used + RECORD_SIZE > buffer_size)
        deliver_on_thread();
    if (!buffer)
        ask_for_buffer(&buffer, &buffer_size, &most);
    memset(buffer + used, 0xee, RECORD_SIZE);
    put(0, 4, kind);
    put(16, 8, work->start);
    put(24, 8, work->end);
    put(work->kernel ? 40 : 32, 4, 0);
    put(work->kernel ? 48 : 40, 4, work->stream);
    if (work->kernel) {
        const uint32_t sides[] = {work->grid, 1, 1, 1, work->block, 1};
        memcpy(buffer + used + 52, sides, sizeof sides);
        put(104, 8, (uintptr_t)work->kernel);
    } else {
        put(4, 1, (uint64_t)work->direction);
        put(8, 8, work->bytes);
    }
    used += RECORD_SIZE;
}

int cuptiGetVersion(uint32_t *version) {
    *version = (uint32_t)setting("STAND_IN_CUPTI_VERSION", 24);
    return 0;
}

int cuptiGetResultString(int result, const char **text) {
    *text = result == 35 ? "CUPTI_ERROR_INSUFFICIENT_PRIVILEGES" : "CUPTI_ERROR_UNKNOWN";
    return 0;
}

int cuptiGetTimestamp(uint64_t *time) {
    *time = stand_in_now();
    return 0;
}

int cuptiActivityRegisterCallbacks(__typeof__(ask_for_buffer) ask, __typeof__(hand_over) give) {
    ask_for_buffer = ask;
    hand_over = give;
    stand_in_listener = record;
    return 0;
}

int cuptiActivityEnable(int kind) {
    int error = setting("STAND_IN_CUPTI_ERROR", 0);
    enabled |= (unsigned)!error << kind;
    return error;
}

int cuptiActivityDisable(int kind) {
    enabled &= ~(1u << kind);
    return 0;
}

/* A forced flush also gives the kernel that is still running, without its times. */
int cuptiActivityFlushAll(uint32_t flags) {
    if (flags & 1)
        record(&(struct stand_in_work){"unfinished", .stream = 99});
    deliver_on_thread();
    return 0;
}

int cuptiActivityGetNextRecord(uint8_t *records, size_t size, uint8_t **next) {
    *next = *next ? *next + RECORD_SIZE : records;
    return *next < records + size ? 0 : NO_MORE_RECORDS;
}

int cuptiActivityGetNumDroppedRecords(void *context, uint32_t stream, size_t *count) {
    (void)context, (void)stream;
    *count = 0;
    return 0;
}
