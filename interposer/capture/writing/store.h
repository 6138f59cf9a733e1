/* Holds the data of --last. Nearly all of it is thrown away unseen, so it stays as it came until
 * --limit is reached, and only then is compressed or spilled. A chunk that has a key is held once,
 * however many segments use it. */
#pragma once
#include "core/base/map.h"
#include "interposer/capture/writing/spill.h"
#include <sys/queue.h>

/* The lists that chunks in memory are on, each with its newest first. */
enum shelf {
    SHELF_FRESH,  /* nothing has been tried on it */
    SHELF_STEADY, /* it has come again, so it will probably stay */
    SHELF_NOISY,  /* compressing it would take long and gain little */
    SHELF_PACKED,
    SHELF_COUNT,
};

struct stored_chunk {
    uint64_t key[2]; /* zeros if it has none */
    uint32_t users, size;
    bool is_packed; /* it is a DATA chunk as a file has them */
    bool is_steady;
    uint8_t *contents; /* NULL once spilled */
    uint32_t *pages;   /* where in the spill file */
    LIST_ENTRY(stored_chunk) shelf;
    uint32_t visit, number; /* for whoever writes a file */
};

struct store {
    const struct options *options;
    struct map by_key;
    uint64_t memory_size;
    LIST_HEAD(, stored_chunk) shelves[SHELF_COUNT];
    struct spill spill;
    struct bytes scratch;
    bool spares_disk; /* the latest chunk was kept off the disk only for its wear */
};

void store_init(struct store *store, const struct options *options);
/* These give the caller a use of the chunk. NULL if there is no such chunk, or no memory. Adding
 * can make the store overfull. */
struct stored_chunk *store_find(struct store *store, const uint64_t key[2]);
struct stored_chunk *store_add(struct store *store, struct cursor data, const uint64_t key[2]);
void store_release(struct store *store, struct stored_chunk *chunk);

static inline bool store_is_overfull(const struct store *store) {
    return store->memory_size > store->options->settings.limit;
}

/* Compresses or spills something. False if nothing is left to try. In `dire` need it does even
 * what is slow or wears the disk. No other thread may be reading a chunk. */
bool store_shrink(struct store *store, bool is_dire);
/* The chunk's bytes as they are held, which may be put in `room`. Fails with errno set. */
struct cursor store_read(const struct store *store, const struct stored_chunk *chunk,
                         struct bytes *room);
/* What bounds it, to follow "fit in". */
void store_describe_room(const struct store *store, char *text, size_t size);
