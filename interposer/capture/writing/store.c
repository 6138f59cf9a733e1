#include "interposer/capture/writing/store.h"
#include "core/format/container.h"
#include "interposer/capture/writing/heap.h"
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

/* About what a chunk takes in memory besides its contents. */
#define OVERHEAD 128
/* Data whose sample does not shrink this much is mostly noise, which zstd is slowest on. */
#define SAMPLE_SIZE 4096
#define MIN_GAIN 3
/* Unless --spill is given, a run writes no more than this of data that comes and goes. */
#define MAX_PASSING_WRITES ((uint64_t)256 << 20)

void store_init(struct store *store, const struct options *options) {
    *store = (struct store){options, .spill.options = options};
    heap_init();
}

static void shelve(struct store *store, struct stored_chunk *chunk, enum shelf shelf) {
    LIST_REMOVE(chunk, shelf);
    LIST_INSERT_HEAD(&store->shelves[shelf], chunk, shelf);
}

static void leave_memory(struct store *store, struct stored_chunk *chunk) {
    LIST_REMOVE(chunk, shelf);
    store->memory_size -= chunk->size + OVERHEAD;
    free(chunk->contents);
    chunk->contents = NULL;
}

struct stored_chunk *store_find(struct store *store, const uint64_t key[2]) {
    struct stored_chunk *chunk = map_get_pointer(&store->by_key, key[0]);
    if (!chunk || chunk->key[1] != key[1])
        return NULL;
    chunk->users++;
    if (chunk->contents && !chunk->is_steady)
        shelve(store, chunk, SHELF_STEADY);
    chunk->is_steady = true;
    return chunk;
}

struct stored_chunk *store_add(struct store *store, struct cursor data, const uint64_t key[2]) {
    size_t size = cursor_left(&data);
    struct stored_chunk *chunk = malloc(sizeof *chunk);
    uint8_t *contents = chunk ? malloc(size) : NULL;
    if (!contents) {
        free(chunk);
        return NULL;
    }
    heap_follow(store->memory_size, store->options->settings.limit);
    *chunk = (struct stored_chunk){
        .users = 1, .size = (uint32_t)size, .contents = memcpy(contents, data.at, size)};
    store->memory_size += size + OVERHEAD;
    LIST_INSERT_HEAD(&store->shelves[SHELF_FRESH], chunk, shelf);
    if (key && map_put_pointer(&store->by_key, key[0], chunk))
        memcpy(chunk->key, key, sizeof chunk->key);
    return chunk;
}

void store_release(struct store *store, struct stored_chunk *chunk) {
    if (--chunk->users)
        return;
    if (map_get_pointer(&store->by_key, chunk->key[0]) == chunk)
        map_put(&store->by_key, chunk->key[0], 0);
    if (chunk->contents)
        leave_memory(store, chunk);
    else
        spill_free(&store->spill, chunk->pages, chunk->size);
    free(chunk);
}

/* Calls, which have no key, always compress well enough. */
static bool is_noisy(struct store *store, const struct stored_chunk *chunk) {
    return chunk->key[0] && chunk->size >= SAMPLE_SIZE &&
           container_pack_chunk(CHUNK_DATA, chunk->contents + (chunk->size - SAMPLE_SIZE) / 2,
                                SAMPLE_SIZE, PACKING_FAST, &store->scratch) &&
           store->scratch.size * MIN_GAIN > SAMPLE_SIZE;
}

static void pack(struct store *store, struct stored_chunk *chunk) {
    struct bytes *packed = &store->scratch;
    shelve(store, chunk, SHELF_PACKED);
    uint8_t *contents = !chunk->is_packed && container_pack_chunk(CHUNK_DATA, chunk->contents,
                                                                  chunk->size, PACKING_FAST, packed)
                            ? malloc(packed->size)
                            : NULL;
    if (!contents)
        return;
    free(chunk->contents);
    store->memory_size += packed->size - chunk->size;
    chunk->contents = memcpy(contents, packed->data, packed->size);
    chunk->size = (uint32_t)packed->size;
    chunk->is_packed = true;
}

/* Takes NULL. */
static bool spill(struct store *store, struct stored_chunk *chunk, bool is_needed) {
    const struct options *options = store->options;
    store->spares_disk = !options->has_spill &&
                         store->spill.written >= (is_needed ? options->spill : MAX_PASSING_WRITES);
    if (!chunk || store->spares_disk ||
        !(chunk->pages =
              spill_write(&store->spill, chunk->contents, chunk->size, store->memory_size)))
        return false;
    leave_memory(store, chunk);
    return true;
}

/* The newest go first, since the work on them pays for longest. What stays the same is written
 * once, whereas what comes and goes would wear the flash. */
bool store_shrink(struct store *store, bool is_dire) {
    struct stored_chunk *fresh = LIST_FIRST(&store->shelves[SHELF_FRESH]),
                        *steady = LIST_FIRST(&store->shelves[SHELF_STEADY]),
                        *noisy = LIST_FIRST(&store->shelves[SHELF_NOISY]);
    if (fresh && is_noisy(store, fresh)) {
        shelve(store, fresh, SHELF_NOISY);
    } else if (fresh) {
        pack(store, fresh);
    } else if (steady) {
        pack(store, steady);
        if (steady->size >= SPILL_PAGE)
            spill(store, steady, true);
    } else if (noisy && is_dire) {
        pack(store, noisy);
    } else {
        return spill(store, noisy ? noisy : LIST_FIRST(&store->shelves[SHELF_PACKED]), is_dire);
    }
    return true;
}

struct cursor store_read(const struct store *store, const struct stored_chunk *chunk,
                         struct bytes *room) {
    const uint8_t *data = chunk->contents;
    errno = ENOMEM;
    if (!data && bytes_resize(room, chunk->size) &&
        spill_read(&store->spill, chunk->pages, room->data, chunk->size))
        data = room->data;
    return data ? (struct cursor){data, data + chunk->size, false}
                : (struct cursor){.failed = true};
}

void store_describe_room(const struct store *store, char *text, size_t size) {
    const struct options *options = store->options;
    const struct spill *spill = &store->spill;
    if (store->spares_disk)
        snprintf(text, size, "--limit %s, and without --spill the disk is spared more writes",
                 options->limit_text);
    else if (spill->error)
        snprintf(text, size, "--limit %s, and the rest cannot be spilled to %s (%s)",
                 options->limit_text, *spill->folder ? spill->folder : "a file",
                 strerror(spill->error));
    else
        snprintf(text, size, "--limit %s and --spill %s", options->limit_text, options->spill_text);
}
