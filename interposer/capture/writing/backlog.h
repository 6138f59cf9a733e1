/* Takes records out of the ring. What cannot be compressed as fast as it comes waits here, so that
 * a burst does not hold up the program. */
#pragma once
#include "core/base/bytes.h"
#include "interposer/common/channel.h"

struct backlog {
    uint8_t *held;       /* a larger ring, made at first use */
    uint64_t start, end; /* of what is unread, counted without wrapping */
    int64_t since_us;    /* when it was last empty */
    struct bytes split;  /* a record that the end of a ring has cut; fails without memory */
};

enum backlog_pace {
    BACKLOG_NONE,    /* the taker is as quick as a copy, so it reads the ring itself */
    BACKLOG_PATIENT, /* a short capture is let finish first, so that its frames have every core */
    BACKLOG_PROMPT,
};

/* Takes whole records from the start of `in`, and leaves `in` after them. False if it took none. */
typedef bool (*record_taker)(void *data, struct cursor *in);

/* Takes the memory for a usual burst ahead of time. */
void backlog_prepare(struct backlog *backlog);
/* Unless it is patient, hands over at least all the whole records that have come so far. Returns
 * whether it should be called again at once. */
bool backlog_drain(struct backlog *backlog, struct channel *channel, enum backlog_pace pace,
                   record_taker take, void *data);
/* Drops the start of a record that will never be completed. */
void backlog_clear(struct backlog *backlog, struct channel *channel);
