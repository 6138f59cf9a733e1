/* Captures that come from the far end. They get the names that a local run would give them. */
#pragma once
#include "core/remote/client.h"
#include "interposer/capture/output.h"

struct arrival {
    const struct options *options;
    struct output output;
    bool is_open, is_whole;
    bool has_failed; /* one could not be written, and it and the rest stay at the far end */
    unsigned kept;
};

/* Takes the packets of a file, and ignores others. */
void arrival_take(struct arrival *arrival, struct client *client, struct packet *packet);
/* Removes a file that has come only in part. */
void arrival_finish(struct arrival *arrival);
