/* Walks the calls backwards, and keeps each that writes what a kept call goes on to read. */
#include "replay/output/rewrite/graph.h"
#include <stdlib.h>
#include <string.h>

/* A follower can need a call that has followers of its own. Past this, all followers are kept. */
#define MAX_ROUNDS 8

/* The nearest kept calls ahead, or NO_CALL. */
struct future {
    uint32_t read, read_inside, replaced;
};

struct slice {
    const struct graph *graph;
    const uint8_t *wishes;
    bool guesses, keeps_followers;
    struct future *futures; /* by slot */
    bool *is_written;       /* by slot: by a kept call, in any round */
};

static bool is_live(const struct slice *slice, uint32_t slot) {
    uint32_t read = slice->futures[slot].read_inside, replaced = NO_CALL;
    for (; slot; slot = graph_slot(slice->graph, slot)->parent) {
        const struct future *future = &slice->futures[slot];
        read = future->read < read ? future->read : read;
        replaced = future->replaced < replaced ? future->replaced : replaced;
    }
    return read != NO_CALL && read <= replaced;
}

static bool is_needed(const struct slice *slice, const struct access *access) {
    if (access->mode == ACCESS_FOLLOW)
        return slice->keeps_followers || slice->is_written[access->slot];
    return access->mode != ACCESS_READ && is_live(slice, access->slot);
}

static void apply(struct slice *slice, const struct access *access, uint32_t call) {
    bool is_wished = slice->wishes[call] == WISH_KEEP;
    slice->is_written[access->slot] |= access->mode != ACCESS_READ && access->mode != ACCESS_FOLLOW;
    if (access->mode == ACCESS_REPLACE ||
        (access->mode == ACCESS_COVER && slice->guesses && !is_wished)) {
        slice->futures[access->slot].replaced = call;
        return;
    }
    /* Someone will look at what a wished call leaves, so the rest of that must be right too. */
    if (access->mode != ACCESS_READ && !is_wished)
        return;
    slice->futures[access->slot].read = call;
    for (uint32_t slot = access->slot; (slot = graph_slot(slice->graph, slot)->parent);)
        slice->futures[slot].read_inside = call;
}

static void walk_back(struct slice *slice, bool *kept) {
    const struct graph *graph = slice->graph;
    const struct access *accesses = ARRAY_OF(struct access, graph->accesses);
    memset(slice->futures, 0xff, ARRAY_COUNT(struct slot, graph->slots) * sizeof(struct future));
    for (uint32_t call = graph->call_count; call--;) {
        uint32_t first = graph->first_accesses[call], end = graph->first_accesses[call + 1];
        kept[call] = slice->wishes[call] == WISH_KEEP;
        for (uint32_t i = first; slice->wishes[call] != WISH_DROP && !kept[call] && i < end; i++)
            kept[call] = is_needed(slice, &accesses[i]);
        for (uint32_t i = first; kept[call] && i < end; i++)
            apply(slice, &accesses[i], call);
    }
}

static bool lacks_followers(const struct slice *slice, const bool *kept) {
    const struct graph *graph = slice->graph;
    for (uint32_t call = 0; call < graph->call_count; call++) {
        if (kept[call] || slice->wishes[call] == WISH_DROP)
            continue;
        for (uint32_t i = graph->first_accesses[call]; i < graph->first_accesses[call + 1]; i++) {
            const struct access *access = &ARRAY_OF(struct access, graph->accesses)[i];
            if (access->mode == ACCESS_FOLLOW && is_needed(slice, access))
                return true;
        }
    }
    return false;
}

bool graph_slice(const struct graph *graph, const uint8_t *wishes, bool guesses, bool *kept) {
    size_t count = ARRAY_COUNT(struct slot, graph->slots);
    struct slice slice = {graph, wishes, guesses, .futures = malloc(count * sizeof(struct future)),
                          .is_written = calloc(count, sizeof(bool))};
    bool has_memory = slice.futures && slice.is_written;
    for (int round = 1; has_memory; round++) {
        slice.keeps_followers = round == MAX_ROUNDS;
        walk_back(&slice, kept);
        if (!lacks_followers(&slice, kept))
            break;
    }
    free(slice.futures);
    free(slice.is_written);
    return has_memory;
}
