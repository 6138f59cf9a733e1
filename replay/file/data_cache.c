#include "replay/file/data_cache.h"
#include <pthread.h>
#include <stdlib.h>

#define SLOT_COUNT 12
/* A chunk has about 1 MiB, so this is one large texture. */
#define CHUNKS_AHEAD 4

/* From `is_unpacking` until the join, the slot's thread owns `contents` and `is_sound`. */
struct slot {
    uint32_t number; /* 1 + the chunk's, or 0 */
    int fd;
    struct data_chunk chunk;
    struct bytes contents;
    bool is_sound, is_unpacking, was_used;
    pthread_t thread;
};

struct data_cache {
    struct slot slots[SLOT_COUNT];
    uint32_t newest; /* as a slot's `number`, of the latest chunk to be used for the first time */
};

static void *unpack(void *data) {
    struct slot *slot = data;
    slot->is_sound = bytes_resize(&slot->contents, slot->chunk.header.size) &&
                     container_read_chunk(slot->fd, slot->chunk.offset, &slot->chunk.header,
                                          slot->contents.data) == CONTAINER_OK;
    return NULL;
}

static void await(struct slot *slot) {
    if (slot->is_unpacking)
        pthread_join(slot->thread, NULL);
    slot->is_unpacking = false;
}

static struct slot *slot_of(const struct capture *capture, uint32_t number) {
    return &capture->data_cache->slots[number % SLOT_COUNT];
}

/* False if the slot was the chunk's already. */
static bool claim(const struct capture *capture, uint32_t number) {
    struct slot *slot = slot_of(capture, number);
    if (slot->number == number + 1)
        return false;
    await(slot);
    *slot = (struct slot){number + 1, capture->fd,
                          ARRAY_OF(struct data_chunk, capture->data_chunks)[number],
                          .contents = slot->contents};
    return true;
}

static void read_ahead(const struct capture *capture, uint32_t first) {
    size_t count = ARRAY_COUNT(struct data_chunk, capture->data_chunks);
    for (uint32_t number = first; number < count && number - first < CHUNKS_AHEAD; number++) {
        struct slot *slot = slot_of(capture, number);
        if (!claim(capture, number))
            continue;
        slot->is_unpacking = pthread_create(&slot->thread, NULL, unpack, slot) == 0;
        if (!slot->is_unpacking)
            slot->number = 0;
    }
}

const struct bytes *data_cache_get(struct capture *capture, uint32_t number) {
    if (!capture->data_cache && !(capture->data_cache = calloc(1, sizeof *capture->data_cache)))
        return NULL;
    struct data_cache *cache = capture->data_cache;
    struct slot *slot = slot_of(capture, number);
    if (claim(capture, number))
        unpack(slot);
    if (!slot->was_used) {
        if (number && cache->newest == number)
            read_ahead(capture, number + 1);
        cache->newest = number + 1;
        slot->was_used = true;
    }
    await(slot);
    if (slot->is_sound)
        return &slot->contents;
    slot->number = 0;
    notices_add(&capture->notices, NOTICE_DAMAGED_FILE, NO_CALL,
                "the file is damaged at byte %llu,", (unsigned long long)slot->chunk.offset);
    return NULL;
}

void data_cache_destroy(struct data_cache *cache) {
    for (size_t i = 0; cache && i < SLOT_COUNT; i++) {
        await(&cache->slots[i]);
        bytes_finish(&cache->slots[i].contents);
    }
    free(cache);
}
