/* The file without a name that takes what --last has no memory for. */
#pragma once
#include "interposer/capture/options.h"
#include <limits.h>

#define SPILL_PAGE 4096

struct spill {
    const struct options *options;
    int fd; /* valid once `folder` is set */
    char folder[PATH_MAX];
    uint32_t page_count;
    struct bytes free_pages;
    uint64_t written; /* over the whole run */
    int error;        /* the errno that last kept data off the disk, or 0 if --spill did */
};

/* Returns the pages that hold the data, or NULL. The capture may go to the same disk, so room is
 * left for what is spilled and for `size_in_memory`. */
uint32_t *spill_write(struct spill *spill, const uint8_t *data, uint32_t size,
                      uint64_t size_in_memory);
/* False, with errno set, on failure. Safe on another thread while the pages are kept. */
bool spill_read(const struct spill *spill, const uint32_t *pages, uint8_t *data, uint32_t size);
void spill_free(struct spill *spill, uint32_t *pages, uint32_t size);
