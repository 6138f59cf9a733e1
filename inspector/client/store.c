#include "inspector/client/store.h"
#include "inspector/client/lane.h"
#include <limits.h>

#include <unistd.h>

#define MAX_ENTRIES 512
#define MAX_BUDGET ((size_t)512 << 20)

static const struct place nowhere = {INT_MAX, NO_DRAW};

struct entry {
    struct request request;
    struct reply *reply;
    uint64_t last_use;
    bool is_cancelled;
};

struct store {
    struct worker_options options;
    struct lane_state lanes[LANE_COUNT];
    struct entry entries[MAX_ENTRIES + 2 * LANE_COUNT];
    int entry_count;
    size_t budget, cost, cost_in_use;
    uint64_t round, version;
    struct place position, first_crash;
    json_t *notices, *known_notices;
    json_t *requests; /* the fields of those that were made in this pass */
    struct edits edits;
    struct reply *edits_reply;
    /* Put off until the next pass, since panels hold answers during this one. */
    enum {
        DROPS_NOTHING,
        DROPS_CANCELLED,
        DROPS_ALL
    } drops;
};

struct request store_request(const struct store *store, const char *query,
                             const struct digest *digest) {
    json_t *fields = json_pack("{s:s,s:b}", "query", query, "progress", true);
    return (struct request){json_array_append_new(store->requests, fields) == 0 ? fields : NULL,
                            store->requests, digest, LANE_STEPPING, .place = {0, NO_DRAW}};
}

static char *notice_key(const json_t *notice) {
    return json_dumps(json_object_get(notice, "message"), JSON_ENCODE_ANY);
}

static void gather_notices(struct store *store, struct reply *reply) {
    json_t *notice;
    FOR_EACH (notice, reply->result, "notices") {
        char *key = notice_key(notice);
        json_t *known = key ? json_object_get(store->known_notices, key) : NULL;
        /* A worker that has replayed further knows of more draws that a notice affects. */
        if (known && json_array_size(json_object_get(notice, "draws")) >
                         json_array_size(json_object_get(known, "draws")))
            json_object_update(known, notice);
        if (key && !known) {
            json_object_set(store->known_notices, key, notice);
            json_array_append(store->notices, notice);
        }
        free(key);
    }
    json_object_del(reply->result, "notices");
}

struct store *store_create(const struct worker_options *options) {
    struct store *store = calloc(1, sizeof *store);
    if (!store)
        return NULL;
    size_t memory = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    store->budget = memory / 16 < MAX_BUDGET ? memory / 16 : MAX_BUDGET;
    store->options = *options;
    store->first_crash = nowhere;
    store->requests = json_array();
    store->notices = json_array();
    store->known_notices = json_object();
    return store;
}

static void add_entry(struct store *store, const struct request *request, struct reply *reply,
                      bool is_cancelled) {
    store->entries[store->entry_count++] =
        (struct entry){*request, reply, store->round - 1, is_cancelled};
    json_incref(request->fields);
    store->cost += reply->cost;
    store->version++;
}

static void remove_entry(struct store *store, struct entry *entry) {
    store->cost -= entry->reply->cost;
    store->version++;
    json_decref(entry->request.fields);
    reply_release(entry->reply);
    *entry = store->entries[--store->entry_count];
}

void store_destroy(struct store *store) {
    if (!store)
        return;
    for (int i = 0; i < LANE_COUNT; i++) {
        worker_destroy(store->lanes[i].worker);
        reply_release(store->lanes[i].failure);
        request_keep(&store->lanes[i].sent, NULL);
    }
    while (store->entry_count)
        remove_entry(store, store->entries);
    json_decref(store->edits.fields);
    reply_release(store->edits_reply);
    json_decref(store->requests);
    json_decref(store->notices);
    json_decref(store->known_notices);
    free(store);
}

static void collect_lane(struct store *store, struct lane_state *lane) {
    struct reply *reply;
    bool was_stepping = lane->is_busy && lane->sent.lane == LANE_STEPPING;
    switch (lane_collect(lane, &store->options, &reply)) {
    case LANE_ANSWERED:
        gather_notices(store, reply);
        add_entry(store, &lane->sent, reply, false);
        if (lane->sent.place.draw != NO_DRAW && store_is_risky(store, lane->sent.place))
            store->first_crash = nowhere;
        break;
    case LANE_TOOK_EDITS:
        reply_release(store->edits_reply);
        store->edits_reply = reply;
        break;
    case LANE_NEEDS_CARE:
        store->edits.generation += !store->edits.is_careful;
        store->edits.is_careful = true;
        break;
    case LANE_FAILED:
        if (was_stepping && !store_is_risky(store, store->position))
            store->first_crash = store->position;
        break;
    case LANE_QUIET:
        break;
    }
    lane->has_wanted = false;
}

static void begin_edits(struct store *store) {
    store->edits.generation++;
    store->first_crash = nowhere;
    reply_release(store->edits_reply);
    store->edits_reply = NULL;
    store_revive(store);
    for (int i = 0; i < LANE_COUNT; i++) {
        if (store->lanes[i].is_busy)
            lane_stop(&store->lanes[i]);
    }
    /* What an edit caused may have gone with it. */
    for (size_t i = json_array_size(store->notices); i--;) {
        char *key = notice_key(json_array_get(store->notices, i));
        if (key && field_is(json_array_get(store->notices, i), "origin", "replay")) {
            json_object_del(store->known_notices, key);
            json_array_remove(store->notices, i);
        }
        free(key);
    }
}

void store_collect(struct store *store) {
    store->round++;
    json_array_clear(store->requests);
    store->cost_in_use = 0;
    for (int i = store->entry_count; store->drops && i--;) {
        if (store->drops == DROPS_ALL || store->entries[i].is_cancelled)
            remove_entry(store, &store->entries[i]);
    }
    if (store->drops == DROPS_ALL)
        begin_edits(store);
    store->drops = DROPS_NOTHING;
    for (int i = 0; i < LANE_COUNT; i++)
        collect_lane(store, &store->lanes[i]);
}

/* What the window shows now stays, even over the budget. */
static void evict(struct store *store) {
    while (store->entry_count > MAX_ENTRIES || store->cost > store->budget) {
        struct entry *oldest = store->entries;
        for (int i = 1; i < store->entry_count; i++) {
            if (store->entries[i].last_use < oldest->last_use)
                oldest = &store->entries[i];
        }
        if (oldest->last_use == store->round && store->entry_count <= MAX_ENTRIES)
            return;
        remove_entry(store, oldest);
    }
}

void store_dispatch(struct store *store) {
    evict(store);
    for (int i = 0; i < LANE_COUNT; i++) {
        struct lane_state *lane = &store->lanes[i];
        if (!lane->has_wanted || lane->is_busy)
            continue;
        lane_send(lane, &store->options, &store->edits);
        if (i == LANE_STEPPING && lane->sent.place.draw != NO_DRAW)
            store->position = lane->sent.place;
    }
}

void store_wait(struct store *store, enum lane lane) {
    if (store->lanes[lane].is_busy)
        worker_wait(store->lanes[lane].worker);
}

struct reply *store_peek(struct store *store, const struct request *request) {
    for (struct entry *entry = store->entries; entry < store->entries + store->entry_count;
         entry++) {
        if (!request_equals(&entry->request, request))
            continue;
        if (entry->last_use != store->round)
            store->cost_in_use += entry->reply->cost;
        entry->last_use = store->round;
        return entry->reply;
    }
    return NULL;
}

struct reply *store_ask(struct store *store, const struct request *request) {
    struct lane_state *lane = &store->lanes[request->lane];
    struct reply *reply = store_peek(store, request);
    if (reply || lane->failure)
        return reply ? reply : lane->failure;
    if (!lane->has_wanted)
        lane->wanted = *request;
    lane->has_wanted = true;
    return NULL;
}

bool store_has_leisure(const struct store *store, enum lane lane) {
    return !store->lanes[lane].has_wanted && !store->lanes[lane].failure &&
           store->cost_in_use < store->budget / 4 * 3;
}

uint64_t store_version(const struct store *store) {
    return store->version;
}

size_t store_budget(const struct store *store) {
    return store->budget;
}

struct place store_position(const struct store *store) {
    return store->position;
}

bool store_is_risky(const struct store *store, struct place place) {
    return place_compare(place, store->first_crash) >= 0;
}

const char *store_failure(const struct store *store, enum lane lane) {
    return store->lanes[lane].failure ? store->lanes[lane].failure->error : NULL;
}

void store_revive(struct store *store) {
    store->version++;
    for (int i = 0; i < LANE_COUNT; i++) {
        reply_release(store->lanes[i].failure);
        store->lanes[i].failure = NULL;
    }
}

const json_t *store_notices(const struct store *store) {
    return store->notices;
}

long long store_blamed_call(const struct store *store, enum lane lane) {
    return store->lanes[lane].failure ? store->lanes[lane].blamed_call : -1;
}

const struct request *store_work(const struct store *store, enum lane lane,
                                 struct server_progress *progress) {
    if (!store->lanes[lane].is_busy)
        return NULL;
    *progress = worker_progress(store->lanes[lane].worker);
    return &store->lanes[lane].sent;
}

void store_cancel(struct store *store, enum lane lane) {
    struct reply *reply =
        store->lanes[lane].is_busy ? reply_create_failure("that was cancelled.") : NULL;
    if (!reply)
        return;
    reply->is_temporary = true;
    lane_stop(&store->lanes[lane]);
    store->lanes[lane].has_wanted = false;
    add_entry(store, &store->lanes[lane].sent, reply, true);
}

bool store_has_cancelled(const struct store *store) {
    for (int i = 0; i < store->entry_count; i++) {
        if (store->entries[i].is_cancelled && store->entries[i].last_use + 1 >= store->round)
            return true;
    }
    return false;
}

void store_resume(struct store *store) {
    store->drops = DROPS_CANCELLED > store->drops ? DROPS_CANCELLED : store->drops;
}

void store_set_edits(struct store *store, json_t *fields) {
    json_decref(store->edits.fields);
    store->edits.fields = json_incref(fields);
    store->drops = DROPS_ALL;
}

const struct reply *store_edits_reply(const struct store *store) {
    return store->drops == DROPS_ALL ? NULL : store->edits_reply;
}

bool store_was_explained(const struct store *store, enum lane lane) {
    return store->lanes[lane].was_explained;
}
