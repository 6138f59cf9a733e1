#include "interposer/capture/writing/store.h"
#include "core/format/container.h"
#include "interposer/capture/output.h"
#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/vfs.h>
#include <unistd.h>

/* Free pages are used again, so the file grows no larger than what it once held. */
#define PAGE 4096
/* About what a chunk takes in memory besides its contents. */
#define OVERHEAD 128

static uint32_t pages_for(uint32_t size) {
    return (size + PAGE - 1) / PAGE;
}

static uint64_t spilled_size(const struct store *store) {
    return (store->page_count - ARRAY_COUNT(uint32_t, store->free_pages)) * (uint64_t)PAGE;
}

static uint64_t free_space(const struct statfs *disk) {
    return (uint64_t)disk->f_bavail * (uint64_t)disk->f_bsize;
}

/* A folder that lies in memory is the last choice. */
static uint64_t merit_of(const char *folder) {
    struct statfs disk;
    if (access(folder, W_OK | X_OK) != 0 || statfs(folder, &disk) != 0)
        return 0;
    return disk.f_type == TMPFS_MAGIC ? 1 : 2 + free_space(&disk);
}

static bool open_spill_file(struct store *store) {
    char beside[PATH_MAX], path[PATH_MAX + 32];
    const char *own = output_folder(store->options, beside), *spare = output_spare_folder(0);
    const char *best = merit_of(spare) > merit_of(own) ? spare : own;
    snprintf(path, sizeof path, "%s/.jgfx-spill-XXXXXX", best);
    if ((store->fd = mkostemp(path, O_CLOEXEC)) < 0)
        return false;
    unlink(path);
    if (!realpath(best, store->folder))
        snprintf(store->folder, sizeof store->folder, "%s", best);
    return true;
}

static void free_pages(struct store *store, uint32_t *pages, uint32_t count) {
    while (count)
        bytes_append(&store->free_pages, &pages[--count], sizeof *pages);
    free(pages);
}

static uint32_t take_page(struct store *store) {
    if (!store->free_pages.size)
        return store->page_count++;
    store->free_pages.size -= sizeof(uint32_t);
    return ARRAY_OF(uint32_t, store->free_pages)[ARRAY_COUNT(uint32_t, store->free_pages)];
}

static size_t size_in_page(const struct stored_chunk *chunk, size_t index) {
    return chunk->size - index * PAGE < PAGE ? chunk->size - index * PAGE : PAGE;
}

/* The capture may go to the same disk, so room is left for all that is held. */
static bool disk_has_room(struct store *store, uint64_t size) {
    struct statfs disk;
    if ((!*store->folder && !open_spill_file(store)) || fstatfs(store->fd, &disk) != 0)
        return false;
    errno = ENOSPC;
    return free_space(&disk) >= store->memory_size + spilled_size(store) + 2 * size;
}

static bool spill(struct store *store, struct stored_chunk *chunk, const uint8_t *contents) {
    uint32_t count = pages_for(chunk->size);
    uint64_t size = (uint64_t)count * PAGE;
    store->error = 0;
    if (spilled_size(store) + size > store->options->spill)
        return false;
    uint32_t *pages = disk_has_room(store, size) ? malloc(count * sizeof *pages) : NULL;
    for (uint32_t i = 0; pages && i < count; i++) {
        pages[i] = take_page(store);
        const struct bytes page = {(uint8_t *)contents + (size_t)i * PAGE,
                                   .size = size_in_page(chunk, i)};
        if (lseek(store->fd, (off_t)pages[i] * PAGE, SEEK_SET) < 0 ||
            !container_write_packed(store->fd, &page)) {
            store->error = errno;
            free_pages(store, pages, i + 1);
            return false;
        }
    }
    store->error = pages ? 0 : errno;
    return (chunk->pages = pages);
}

static void leave_memory(struct store *store, struct stored_chunk *chunk) {
    store->memory_size -= chunk->size + OVERHEAD;
    free(chunk->contents);
    chunk->contents = NULL;
}

struct stored_chunk *store_find(struct store *store, const uint64_t key[2]) {
    struct stored_chunk *chunk = map_get_pointer(&store->by_key, key[0]);
    if (!chunk || chunk->key[1] != key[1])
        return NULL;
    chunk->users++;
    /* What stays the same is written once, whereas what comes and goes would wear the flash. */
    bool is_tight = *store->folder && store->memory_size > store->options->settings.limit / 2;
    if (is_tight && chunk->contents && chunk->size >= PAGE && spill(store, chunk, chunk->contents))
        leave_memory(store, chunk);
    return chunk;
}

struct stored_chunk *store_add(struct store *store, const struct bytes *bytes,
                               const uint64_t key[2]) {
    struct stored_chunk *chunk = malloc(sizeof *chunk);
    if (!chunk) {
        store->error = ENOMEM;
        return NULL;
    }
    *chunk = (struct stored_chunk){.users = 1, .size = (uint32_t)bytes->size};
    if (store->memory_size + bytes->size + OVERHEAD <= store->options->settings.limit &&
        (chunk->contents = malloc(bytes->size))) {
        memcpy(chunk->contents, bytes->data, bytes->size);
        store->memory_size += bytes->size + OVERHEAD;
    } else if (!spill(store, chunk, bytes->data)) {
        free(chunk);
        return NULL;
    }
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
        free_pages(store, chunk->pages, pages_for(chunk->size));
    free(chunk);
}

bool store_read(const struct store *store, const struct stored_chunk *chunk, struct bytes *out) {
    errno = ENOMEM;
    if (!bytes_resize(out, chunk->size))
        return false;
    if (chunk->contents)
        return memcpy(out->data, chunk->contents, chunk->size);
    errno = EIO;
    for (size_t i = 0; i < pages_for(chunk->size); i++) {
        if (pread(store->fd, out->data + i * PAGE, size_in_page(chunk, i),
                  (off_t)chunk->pages[i] * PAGE) != (ssize_t)size_in_page(chunk, i))
            return false;
    }
    return true;
}

const char *store_describe_room(const struct store *store) {
    static char text[PATH_MAX + 256];
    const struct options *options = store->options;
    if (store->error)
        snprintf(text, sizeof text, "--limit %s, and the rest cannot be spilled to %s (%s)",
                 options->limit_text, *store->folder ? store->folder : "a file",
                 strerror(store->error));
    else
        snprintf(text, sizeof text, "--limit %s and --spill %s", options->limit_text,
                 options->spill_text);
    return text;
}
