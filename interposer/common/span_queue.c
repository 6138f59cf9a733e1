#include "interposer/common/span_queue.h"
#include "interposer/common/session.h"
#include "interposer/common/stream.h"
#include <pthread.h>

#define MAX_BYTES ((size_t)1 << 20)

_Atomic int64_t span_queue_since;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct bytes waiting, taken;

static void leave_in_child(void) {
    pthread_mutex_init(&lock, NULL);
    span_queue_since = 0;
}

__attribute__((constructor)) static void watch_forks(void) {
    pthread_atfork(NULL, NULL, leave_in_child);
}

void span_queue_note_loss(void) {
    if (span_queue_since)
        session.attached->lost_spans++;
}

void span_queue_add(const struct event *event) {
    pthread_mutex_lock(&lock);
    size_t size = waiting.size;
    if (size < MAX_BYTES)
        event_put(&waiting, event);
    if (waiting.size == size)
        span_queue_note_loss();
    waiting.failed = false;
    pthread_mutex_unlock(&lock);
}

void span_queue_write(void) {
    pthread_mutex_lock(&lock);
    struct bytes spare = taken;
    taken = waiting;
    waiting = spare;
    pthread_mutex_unlock(&lock);
    if (!taken.size)
        return;
    struct cursor in = {taken.data, taken.data + taken.size, false};
    for (struct event event; session.is_recording && event_next(&in, &event);)
        stream_put_event(&event);
    taken.size = 0;
}

void span_queue_offer(void) {
    if (!span_queue_since || !session_try_lock())
        return;
    span_queue_write();
    session_unlock();
}
