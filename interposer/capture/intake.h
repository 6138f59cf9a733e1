/* Takes records out of the ring. What cannot be compressed as fast as it comes waits here, so that
 * a burst does not hold up the program. */
#pragma once
#include "core/bytes.h"
#include "interposer/channel.h"

struct intake {
    struct bytes backlog; /* fails without memory */
    size_t start;         /* of its first unread record */
};

/* Takes whole records from the start of `in`, and leaves `in` after them. False if it took none. */
typedef bool (*record_taker)(void *data, struct cursor *in);

/* Hands over at least all the whole records that have come so far. Returns whether more wait. */
bool intake_drain(struct intake *intake, struct channel *channel, record_taker take, void *data);
/* Drops the start of a record that will never be completed. */
void intake_clear(struct intake *intake);
