#include "interposer/capture/intake.h"

#define MAX_BACKLOG ((size_t)24 << 20)
#define MAX_WASTE ((size_t)8 << 20)
/* The ring is emptied again after this much has been handed over. */
#define STEP ((size_t)1 << 19)

static size_t unread(const struct intake *intake) {
    return intake->backlog.size - intake->start;
}

static void empty_ring(struct intake *intake, struct channel *channel) {
    struct bytes *backlog = &intake->backlog;
    const uint8_t *bytes;
    if (intake->start >= MAX_WASTE || (intake->start && unread(intake) <= intake->start)) {
        memmove(backlog->data, backlog->data + intake->start, unread(intake));
        backlog->size -= intake->start;
        intake->start = 0;
    }
    for (size_t size; unread(intake) < MAX_BACKLOG && !backlog->failed &&
                      (size = channel_peek(channel, &bytes));) {
        size = size < DOORBELL_STEP ? size : DOORBELL_STEP;
        bytes_append(backlog, bytes, size);
        channel_release(channel, size);
    }
}

/* Returns how many bytes were taken. */
static size_t hand_over(struct intake *intake, record_taker take, void *data) {
    const uint8_t *first = intake->backlog.data + intake->start;
    struct cursor in = {first, first + unread(intake), false};
    while ((size_t)(in.at - first) < STEP && take(data, &in)) {
    }
    intake->start += (size_t)(in.at - first);
    return (size_t)(in.at - first);
}

bool intake_drain(struct intake *intake, struct channel *channel, record_taker take, void *data) {
    size_t due = unread(intake) + (channel->written - channel->taken);
    for (size_t total = 0, size; total < due; total += size) {
        empty_ring(intake, channel);
        if (intake->backlog.failed || !(size = hand_over(intake, take, data)))
            return false;
    }
    return unread(intake) + (channel->written - channel->taken) >= STEP;
}

void intake_clear(struct intake *intake) {
    intake->backlog.size = intake->start = 0;
}
