#include "inspector/client/store.h"
#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define MAX_ENTRIES 512
#define MAX_BUDGET ((size_t)512 << 20)
/* `jgfx` exits with this after it has said why it cannot use a file. */
#define EXIT_EXPLAINED 2

static const struct place nowhere = {INT_MAX, NO_DRAW};

struct entry {
    struct request request;
    struct reply *reply;
    uint64_t last_use;
};

struct lane_state {
    struct worker *worker;
    struct request sent, wanted;
    bool is_busy, has_wanted;
    struct reply *failure;
};

struct store {
    struct worker_options options;
    struct lane_state lanes[LANE_COUNT];
    struct entry entries[MAX_ENTRIES + LANE_COUNT];
    int entry_count;
    size_t budget, cost, cost_in_use;
    uint64_t round;
    struct place position, first_crash;
    json_t *notices, *known_notices;
};

int place_compare(struct place a, struct place b) {
    return a.frame != b.frame ? a.frame - b.frame : a.draw - b.draw;
}

static struct phrase describe_end(const struct store *store, int status) {
    const char *host = store->options.host;
    int code = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
    if (host && code == EXIT_EXPLAINED)
        return phrase_format("cannot go on at %s; the terminal says why", host);
    if (host && code > 128)
        return phrase_format("was ended on %s by signal %d (%s)", host, code - 128, strsignal(code - 128));
    if (WIFSIGNALED(status))
        return phrase_format("was ended by signal %d (%s)", WTERMSIG(status),
                             strsignal(WTERMSIG(status)));
    return phrase_format("exited with status %d", WEXITSTATUS(status));
}

static void gather_notices(struct store *store, struct reply *reply) {
    json_t *notices = json_object_get(reply->result, "notices"), *notice;
    size_t index;
    json_array_foreach(notices, index, notice) {
        char *key = json_dumps(notice, JSON_COMPACT);
        if (key && !json_object_get(store->known_notices, key)) {
            json_object_set_new(store->known_notices, key, json_true());
            json_array_append(store->notices, notice);
        }
        free(key);
    }
    json_object_del(reply->result, "notices");
}

static struct reply *fetch_info(struct store *store) {
    const struct worker_options *options = &store->options;
    struct worker *worker = access(options->program, X_OK) == 0 ? worker_create(options) : NULL;
    bool has_ended;
    if (!worker) {
        fprintf(stderr, "jgfx-inspect: cannot start %s: %s. It belongs beside jgfx-inspect.\n",
                options->program, strerror(errno));
        return NULL;
    }
    worker_send(worker, "{\"query\":\"info\"}", NULL);
    worker_wait(worker);
    struct reply *info = worker_take(worker, &has_ended);
    if (info && info->result) {
        store->lanes[LANE_STEPPING].worker = worker;
        return info;
    }
    int status = worker_destroy(worker);
    if (info)
        fprintf(stderr, "jgfx-inspect: cannot open %s: %s\n", options->file, info->error);
    else if (!WIFEXITED(status) || WEXITSTATUS(status) != EXIT_EXPLAINED)
        fprintf(stderr, "jgfx-inspect: cannot open %s: jgfx serve %s.\n", options->file,
                describe_end(store, status).text);
    reply_release(info);
    return NULL;
}

struct store *store_create(const struct worker_options *options, struct reply **info) {
    struct store *store = calloc(1, sizeof *store);
    if (!store) {
        perror("jgfx-inspect");
        return NULL;
    }
    size_t memory = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    store->budget = memory / 16 < MAX_BUDGET ? memory / 16 : MAX_BUDGET;
    store->options = *options;
    store->first_crash = nowhere;
    store->notices = json_array();
    store->known_notices = json_object();
    *info = fetch_info(store);
    if (!*info) {
        store_destroy(store);
        return NULL;
    }
    gather_notices(store, *info);
    return store;
}

void store_destroy(struct store *store) {
    if (!store)
        return;
    for (int i = 0; i < LANE_COUNT; i++) {
        worker_destroy(store->lanes[i].worker);
        reply_release(store->lanes[i].failure);
    }
    for (int i = 0; i < store->entry_count; i++)
        reply_release(store->entries[i].reply);
    json_decref(store->notices);
    json_decref(store->known_notices);
    free(store);
}

static void fail_lane(struct lane_state *lane, const char *what_happened) {
    static const char *const jobs[LANE_COUNT] = {[LANE_STEPPING] = "replays",
                                                 [LANE_ANALYSIS] = "checks and times",
                                                 [LANE_LISTING] = "lists"};
    const char *job = jobs[lane->wanted.lane];
    lane->failure = reply_create_failure(
        phrase_format("The worker that %s the capture %s. Select a draw to restart it.", job,
                      what_happened)
            .text);
    if (lane->failure)
        lane->failure->is_temporary = true;
    lane->worker = NULL;
    lane->is_busy = false;
}

void store_collect(struct store *store) {
    store->round++;
    store->cost_in_use = 0;
    for (int i = 0; i < LANE_COUNT; i++) {
        struct lane_state *lane = &store->lanes[i];
        bool has_ended = false;
        struct reply *reply = lane->worker ? worker_take(lane->worker, &has_ended) : NULL;
        if (reply) {
            gather_notices(store, reply);
            store->entries[store->entry_count++] =
                (struct entry){lane->sent, reply, store->round - 1};
            store->cost += reply->cost;
            lane->is_busy = false;
            if (lane->sent.place.draw != NO_DRAW && store_is_risky(store, lane->sent.place))
                store->first_crash = nowhere;
        }
        if (has_ended && lane->is_busy && i == LANE_STEPPING &&
            !store_is_risky(store, store->position))
            store->first_crash = store->position;
        if (has_ended)
 fail_lane(lane, describe_end(store, worker_destroy(lane->worker)).text);
        lane->has_wanted = false;
    }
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
        store->cost -= oldest->reply->cost;
        reply_release(oldest->reply);
        *oldest = store->entries[--store->entry_count];
    }
}

void store_dispatch(struct store *store) {
    evict(store);
    for (int i = 0; i < LANE_COUNT; i++) {
        struct lane_state *lane = &store->lanes[i];
        if (!lane->has_wanted || lane->is_busy)
            continue;
        if (!lane->worker)
            lane->worker = worker_create(&store->options);
        if (!lane->worker) {
            fail_lane(lane, phrase_format("could not start: %s", strerror(errno)).text);
            store->options.wake();
            continue;
        }
        lane->sent = lane->wanted;
        lane->is_busy = true;
        if (i == LANE_STEPPING && lane->sent.place.draw != NO_DRAW)
            store->position = lane->sent.place;
        worker_send(lane->worker, lane->sent.line, lane->sent.digest);
    }
}

struct reply *store_peek(struct store *store, const struct request *request) {
    for (struct entry *entry = store->entries; entry < store->entries + store->entry_count;
         entry++) {
        if (place_compare(entry->request.place, request->place) != 0 ||
            entry->request.digest != request->digest ||
            strcmp(entry->request.line, request->line) != 0)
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
    for (int i = 0; i < LANE_COUNT; i++) {
        reply_release(store->lanes[i].failure);
        store->lanes[i].failure = NULL;
    }
}

const json_t *store_notices(const struct store *store) {
    return store->notices;
}
