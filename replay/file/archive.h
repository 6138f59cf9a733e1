/* The zip that a report is. */
#pragma once
#include "replay/file/capture.h"
#include <stdio.h>

#define ARCHIVE_CAPTURE "capture.jgfx"
#define ARCHIVE_SUMMARY "summary.md"
#define ARCHIVE_PAGE "report.html"
#define ARCHIVE_MARKS "report.json"

/* Puts an unnamed copy of the capture that the zip holds in place of `capture->fd`, and sets
 * `capture->report`. False, with the error set, if the zip is refused. */
bool archive_unpack(struct capture *capture, struct error *error);

struct archive_entry {
    const char *name;
    int fd;
    bool is_compressed; /* already, so that it is only stored */
};

/* `out` must be able to seek. False, with the error set, on failure. */
bool archive_write(FILE *out, const struct archive_entry *entries, size_t count,
                   struct error *error);
/* A file without a name in $TMPDIR, or -1 with errno set. */
int archive_scratch_file(void);
