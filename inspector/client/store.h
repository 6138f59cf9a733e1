/* The answers that the window has, and the workers that get more.
 *
 * There is no queue. Each time the window is drawn, between store_collect and store_dispatch,
 * panels ask for all that they show, most urgent first. An idle worker gets the first request
 * that had no answer, so whatever is no longer wanted is never sent. */
#pragma once
#include "inspector/client/request.h"

/* NULL without memory. The options' texts must outlive it. */
struct store *store_create(const struct worker_options *options);
void store_destroy(struct store *store);

void store_collect(struct store *store);
void store_dispatch(struct store *store);
/* Blocks until the lane's worker has answered or ended. */
void store_wait(struct store *store, enum lane lane);

/* For the stepping worker, and about no place. */
struct request store_request(const struct store *store, const char *query,
                             const struct digest *digest);
/* NULL until the answer has come. Retain a reply to keep it past the next store_collect. */
struct reply *store_ask(struct store *store, const struct request *request);
/* The same, but a missing answer is not fetched. */
struct reply *store_peek(struct store *store, const struct request *request);
/* Whether a request that is not urgent would be the next to go, and has room in memory. */
bool store_has_leisure(const struct store *store, enum lane lane);

/* Rises whenever an answer comes or goes, and at store_revive, which each selection calls. */
uint64_t store_version(const struct store *store);
size_t store_budget(const struct store *store);
/* The last draw that the stepping worker was sent to. */
struct place store_position(const struct store *store);
/* Whether `place` is at or after one that the stepping worker died on, and has not passed since. */
bool store_is_risky(const struct store *store, struct place place);

/* Says how the lane's worker died, or is NULL. Until store_revive, all that it lacks fails. */
const char *store_failure(const struct store *store, enum lane lane);
void store_revive(struct store *store);
/* Whether that worker said why on its standard error. */
bool store_was_explained(const struct store *store, enum lane lane);
/* The call that the lane's worker crashed or hung in, or -1. */
long long store_blamed_call(const struct store *store, enum lane lane);

/* What the lane's worker is busy with, or NULL. */
const struct request *store_work(const struct store *store, enum lane lane,
                                 struct server_progress *progress);
/* Ends that work. Its request fails until store_resume. */
void store_cancel(struct store *store, enum lane lane);
bool store_has_cancelled(const struct store *store);
void store_resume(struct store *store);

/* From now on workers replay with these fields of an "edits" query. Drops every answer. */
void store_set_edits(struct store *store, json_t *fields);
/* A worker's answer to them, or NULL until one has come. */
const struct reply *store_edits_reply(const struct store *store);

/* An array of every notice that any answer had, each once. */
const json_t *store_notices(const struct store *store);
