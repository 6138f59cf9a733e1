/* The answers that the window has, and the workers that get more.
 *
 * There is no queue. Each time the window is drawn, between store_collect and store_dispatch,
 * panels ask for all that they show, most urgent first. An idle worker gets the first request
 * that had no answer, so whatever is no longer wanted is never sent. */
#ifndef INSPECTOR_STORE_H
#define INSPECTOR_STORE_H

#include "inspector/client/worker.h"

/* Each lane has a worker of its own. */
enum lane {
    LANE_STEPPING,
    LANE_ANALYSIS, /* slow queries over whole frames */
    LANE_LISTING,  /* lists so long that stepping would wait for them */
    LANE_COUNT
};

#define NO_DRAW (-1)

struct place {
    int frame; /* an index into the capture's frames, not a frame number */
    int draw;
};

/* Negative if `a` comes before `b`, and 0 if they are the same. */
int place_compare(struct place a, struct place b);

struct request {
    char line[192];
    const struct digest *digest;
    enum lane lane;
    struct place place;
};

/* Blocks until the file is open, and gives the answer to "info", which the caller releases.
 * On failure it returns NULL, and the reason is on stderr. The options' texts must outlive it. */
struct store *store_create(const struct worker_options *options, struct reply **info);
void store_destroy(struct store *store);

void store_collect(struct store *store);
void store_dispatch(struct store *store);

/* NULL until the answer has come. Retain a reply to keep it past the next store_collect. */
struct reply *store_ask(struct store *store, const struct request *request);
/* The same, but a missing answer is not fetched. */
struct reply *store_peek(struct store *store, const struct request *request);
/* Whether a request that is not urgent would be the next to go, and has room in memory. */
bool store_has_leisure(const struct store *store, enum lane lane);

size_t store_budget(const struct store *store);
/* The last draw that the stepping worker was sent to. */
struct place store_position(const struct store *store);
/* Whether `place` is at or after one that the stepping worker died on, and has not passed since. */
bool store_is_risky(const struct store *store, struct place place);

/* Says how the lane's worker died, or is NULL. Until store_revive, all that it lacks fails. */
const char *store_failure(const struct store *store, enum lane lane);
void store_revive(struct store *store);

/* An array of every notice that any answer had, each once. */
const json_t *store_notices(const struct store *store);

#endif
