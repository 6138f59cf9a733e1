#include "interposer/capture/writing/backlog.h"

#define MAX_BACKLOG ((size_t)24 << 20)
#define MAX_WASTE ((size_t)8 << 20)
/* The ring is emptied again after this much has been handed over. */
#define STEP ((size_t)1 << 19)

static size_t unread(const struct backlog *backlog) {
    return backlog->held.size - backlog->start;
}

static void empty_ring(struct backlog *backlog, struct channel *channel) {
    struct bytes *held = &backlog->held;
    const uint8_t *bytes;
    if (backlog->start >= MAX_WASTE || (backlog->start && unread(backlog) <= backlog->start)) {
        memmove(held->data, held->data + backlog->start, unread(backlog));
        held->size -= backlog->start;
        backlog->start = 0;
    }
    for (size_t size; unread(backlog) < MAX_BACKLOG && !held->failed &&
                      (size = channel_peek(channel, &bytes));) {
        size = size < DOORBELL_STEP ? size : DOORBELL_STEP;
        bytes_append(held, bytes, size);
        channel_release(channel, size);
    }
}

/* Returns how many bytes were taken. */
static size_t hand_over(struct backlog *backlog, record_taker take, void *data) {
    const uint8_t *first = backlog->held.data + backlog->start;
    struct cursor in = {first, first + unread(backlog), false};
    while ((size_t)(in.at - first) < STEP && take(data, &in)) {
    }
    backlog->start += (size_t)(in.at - first);
    return (size_t)(in.at - first);
}

bool backlog_drain(struct backlog *backlog, struct channel *channel, record_taker take,
                   void *data) {
    size_t due = unread(backlog) + (channel->written - channel->taken);
    for (size_t total = 0, size; total < due; total += size) {
        empty_ring(backlog, channel);
        if (backlog->held.failed || !(size = hand_over(backlog, take, data)))
            return false;
    }
    return unread(backlog) + (channel->written - channel->taken) >= STEP;
}

void backlog_clear(struct backlog *backlog) {
    backlog->held.size = backlog->start = 0;
}
