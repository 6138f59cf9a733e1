/* Takes records out of the ring. What cannot be compressed as fast as it comes waits here, so that
 * a burst does not hold up the program. */
#pragma once
#include "core/base/bytes.h"
#include "interposer/common/channel.h"

struct backlog {
    struct bytes held; /* fails without memory */
    size_t start;      /* of its first unread record */
};

/* Takes whole records from the start of `in`, and leaves `in` after them. False if it took none. */
typedef bool (*record_taker)(void *data, struct cursor *in);

/* Hands over at least all the whole records that have come so far. Returns whether more wait. */
bool backlog_drain(struct backlog *backlog, struct channel *channel, record_taker take, void *data);
/* Drops the start of a record that will never be completed. */
void backlog_clear(struct backlog *backlog);
