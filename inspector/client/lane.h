/* A worker that is started when it is needed, kept up with the edits, and watched for a crash or a
 * hang. Only the store uses this. */
#pragma once
#include "inspector/client/store.h"

/* What every worker is told before its next request. */
struct edits {
    json_t *fields;
    unsigned generation; /* 0 while a new worker needs no telling */
    bool is_careful;
};

struct lane_state {
    struct worker *worker;
    unsigned generation;
    struct request sent, wanted;
    bool is_busy, has_wanted, is_sending_edits;
    struct reply *failure;
    long long blamed_call; /* of the failure, or -1 */
    bool was_explained;
    bool is_careful; /* as its worker was told; another lane may have changed the edits since */
};

/* Sends the wanted request, or first the edits. */
void lane_send(struct lane_state *lane, const struct worker_options *options,
               const struct edits *edits);
void lane_stop(struct lane_state *lane);

enum lane_event {
    LANE_QUIET,
    LANE_ANSWERED,
    LANE_TOOK_EDITS,
    LANE_NEEDS_CARE, /* it was stopped, and a careful replay could tell which call is to blame */
    LANE_FAILED,
};

/* `reply` is set for the second and the third. */
enum lane_event lane_collect(struct lane_state *lane, const struct worker_options *options,
                             struct reply **reply);
