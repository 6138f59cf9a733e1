/* Holds the finished chunks of --last: in memory up to --limit, and past that in a file without a
 * name, up to --spill. A chunk that has a key is held once, however many segments use it. */
#pragma once
#include "core/base/bytes.h"
#include "core/base/map.h"
#include "interposer/capture/options.h"
#include <limits.h>

struct stored_chunk {
    uint64_t key[2]; /* zeros if it has none */
    uint32_t users, size;
    uint8_t *contents;      /* NULL once spilled */
    uint32_t *pages;        /* where in the spill file */
    uint32_t visit, number; /* for whoever walks the chunks */
};

struct store {
    const struct options *options;
    struct map by_key;
    uint64_t memory_size;
    int fd; /* valid once `folder` is set */
    char folder[PATH_MAX];
    uint32_t page_count;
    struct bytes free_pages;
    int error; /* the errno that last kept a chunk off the disk, or 0 if --spill did */
};

/* These give the caller a use of the chunk. NULL if there is no such chunk, or no room. */
struct stored_chunk *store_find(struct store *store, const uint64_t key[2]);
struct stored_chunk *store_add(struct store *store, const struct bytes *chunk,
                               const uint64_t key[2]);
void store_release(struct store *store, struct stored_chunk *chunk);
/* False, with errno set, on failure. */
bool store_read(const struct store *store, const struct stored_chunk *chunk, struct bytes *out);
/* What bounds it, to follow "fit in". The text lasts until the next call. */
const char *store_describe_room(const struct store *store);
