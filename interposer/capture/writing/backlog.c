#include "interposer/capture/writing/backlog.h"
#include "core/base/clock.h"
#include <sys/mman.h>

/* Only the pages that a burst has reached take memory. */
#define CAPACITY ((size_t)128 << 20)
/* The ring is emptied again after this much has been handed over. */
#define STEP ((size_t)1 << 19)
/* Four 1080p pictures. */
#define USUAL_BURST ((size_t)34 << 20)
#define PATIENCE_US 100000

/* Adds to the record that was cut, and hands it over once it is whole. */
static size_t mend(struct bytes *split, struct cursor run, record_taker take, void *data) {
    struct cursor header = {split->data, split->data + split->size, false};
    uint64_t length = cursor_varint(&header);
    uint64_t lacking = header.failed ? 1 : length - cursor_left(&header);
    size_t size = lacking < cursor_left(&run) ? (size_t)lacking : cursor_left(&run);
    bytes_append(split, run.at, size);
    if (!header.failed && size == lacking) {
        take(data, &(struct cursor){split->data, split->data + split->size, false});
        split->size = 0;
    }
    return size;
}

/* `is_cut` says that the run ends where its ring does. Returns how many bytes were taken. */
static size_t hand_over(struct bytes *split, struct cursor run, bool is_cut, record_taker take,
                        void *data) {
    const uint8_t *first = run.at;
    if (split->size)
        return mend(split, run, take, data);
    while ((size_t)(run.at - first) < STEP && take(data, &run)) {
    }
    if (run.at != first || !is_cut)
        return (size_t)(run.at - first);
    bytes_append(split, first, cursor_left(&run));
    return cursor_left(&run);
}

static bool drain_ring(struct backlog *backlog, struct channel *channel, record_taker take,
                       void *data) {
    for (size_t total = 0, due = channel->written - channel->taken, size; total < due;
         total += size) {
        struct cursor run = {0};
        size = channel_peek(channel, &run.at);
        run.end = run.at + size;
        size = hand_over(&backlog->split, run, run.end == channel->ring + RING_SIZE, take, data);
        if (!size || backlog->split.failed)
            return false;
        channel_release(channel, size);
    }
    return channel->written - channel->taken >= STEP;
}

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static size_t unread(const struct backlog *backlog) {
    return (size_t)(backlog->end - backlog->start);
}

static void empty_ring(struct backlog *backlog, struct channel *channel) {
    const uint8_t *bytes;
    if (!unread(backlog)) {
        backlog->start = backlog->end = 0;
        backlog->since_us = clock_now_us();
    }
    for (size_t size; unread(backlog) < CAPACITY && (size = channel_peek(channel, &bytes));) {
        size_t at = backlog->end % CAPACITY;
        size = smaller(smaller(size, STEP), smaller(CAPACITY - at, CAPACITY - unread(backlog)));
        memcpy(backlog->held + at, bytes, size);
        backlog->end += size;
        channel_release(channel, size);
    }
}

static bool make_room(struct backlog *backlog) {
    void *held = mmap(NULL, CAPACITY, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (held == MAP_FAILED)
        return false;
    /* The first touch of small pages costs ten times what the copy does. */
    madvise(held, CAPACITY, MADV_HUGEPAGE);
    return (backlog->held = held);
}

void backlog_prepare(struct backlog *backlog) {
    if (make_room(backlog))
        memset(backlog->held, 0, USUAL_BURST);
}

bool backlog_drain(struct backlog *backlog, struct channel *channel, enum backlog_pace pace,
                   record_taker take, void *data) {
    if (pace == BACKLOG_NONE || (!backlog->held && !make_room(backlog)))
        return drain_ring(backlog, channel, take, data);
    size_t due = unread(backlog) + (channel->written - channel->taken);
    for (size_t total = 0, size; total < due; total += size) {
        empty_ring(backlog, channel);
        if (pace == BACKLOG_PATIENT && unread(backlog) < CAPACITY / 2 &&
            clock_now_us() - backlog->since_us < PATIENCE_US)
            return false;
        size_t at = backlog->start % CAPACITY, end = smaller(at + unread(backlog), CAPACITY);
        size = hand_over(&backlog->split,
                         (struct cursor){backlog->held + at, backlog->held + end, false},
                         end == CAPACITY, take, data);
        if (!size || backlog->split.failed)
            return false;
        backlog->start += size;
    }
    return unread(backlog) + (channel->written - channel->taken) >= STEP;
}

void backlog_clear(struct backlog *backlog, struct channel *channel) {
    backlog->start = backlog->end = backlog->split.size = 0;
    channel_release(channel, channel->written - channel->taken);
}
