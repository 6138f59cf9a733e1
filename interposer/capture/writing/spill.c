#include "interposer/capture/writing/spill.h"
#include "core/format/container.h"
#include "interposer/capture/output.h"
#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/vfs.h>
#include <unistd.h>

static uint32_t pages_for(uint32_t size) {
    return (size + SPILL_PAGE - 1) / SPILL_PAGE;
}

static uint64_t spilled_size(const struct spill *spill) {
    return (spill->page_count - ARRAY_COUNT(uint32_t, spill->free_pages)) * (uint64_t)SPILL_PAGE;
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

static bool open_spill_file(struct spill *spill) {
    char beside[PATH_MAX], path[PATH_MAX + 32];
    const char *own = output_folder(spill->options, beside), *spare = output_spare_folder(0);
    const char *best = merit_of(spare) > merit_of(own) ? spare : own;
    snprintf(path, sizeof path, "%s/.jgfx-spill-XXXXXX", best);
    if ((spill->fd = mkostemp(path, O_CLOEXEC)) < 0)
        return false;
    unlink(path);
    if (!realpath(best, spill->folder))
        snprintf(spill->folder, sizeof spill->folder, "%s", best);
    return true;
}

static bool disk_has_room(struct spill *spill, uint64_t size) {
    struct statfs disk;
    if ((!*spill->folder && !open_spill_file(spill)) || fstatfs(spill->fd, &disk) != 0)
        return false;
    errno = ENOSPC;
    return free_space(&disk) >= spilled_size(spill) + size;
}

/* Free pages are used again, so the file grows no larger than what it once held. */
static uint32_t take_page(struct spill *spill) {
    if (!spill->free_pages.size)
        return spill->page_count++;
    spill->free_pages.size -= sizeof(uint32_t);
    return ARRAY_OF(uint32_t, spill->free_pages)[ARRAY_COUNT(uint32_t, spill->free_pages)];
}

/* How many of the `left` bytes lie in pages that follow each other in the file. */
static uint32_t run_size(const uint32_t *pages, uint32_t left) {
    uint32_t count = 1;
    while (count < pages_for(left) && pages[count] == pages[0] + count)
        count++;
    return count * SPILL_PAGE < left ? count * SPILL_PAGE : left;
}

uint32_t *spill_write(struct spill *spill, const uint8_t *data, uint32_t size,
                      uint64_t size_in_memory) {
    uint32_t count = pages_for(size);
    uint64_t room = (uint64_t)count * SPILL_PAGE;
    spill->error = 0;
    if (spilled_size(spill) + room > spill->options->spill)
        return NULL;
    uint32_t *pages =
        disk_has_room(spill, size_in_memory + room) ? calloc(count + 1, sizeof *pages) : NULL;
    if (!pages) {
        spill->error = errno;
        return NULL;
    }
    for (uint32_t i = 0; i < count; i++)
        pages[i] = take_page(spill);
    for (uint32_t at = 0, run; at < size; at += run) {
        run = run_size(pages + at / SPILL_PAGE, size - at);
        if (lseek(spill->fd, (off_t)pages[at / SPILL_PAGE] * SPILL_PAGE, SEEK_SET) < 0 ||
            !container_write_packed(spill->fd,
                                    &(struct bytes){(uint8_t *)data + at, .size = run})) {
            spill->error = errno;
            spill_free(spill, pages, size);
            return NULL;
        }
    }
    spill->written += room;
    return pages;
}

bool spill_read(const struct spill *spill, const uint32_t *pages, uint8_t *data, uint32_t size) {
    errno = EIO;
    for (uint32_t at = 0, run; at < size; at += run) {
        run = run_size(pages + at / SPILL_PAGE, size - at);
        if (pread(spill->fd, data + at, run, (off_t)pages[at / SPILL_PAGE] * SPILL_PAGE) != run)
            return false;
    }
    return true;
}

void spill_free(struct spill *spill, uint32_t *pages, uint32_t size) {
    for (uint32_t count = pages_for(size); count;)
        bytes_append(&spill->free_pages, &pages[--count], sizeof *pages);
    free(pages);
}
