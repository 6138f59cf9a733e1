/* Bug reports; see docs/reports.md. */
#pragma once
#include "replay/query/query.h"

#define REPORT_PICTURE_SIZE 1920
/* What GitHub and most mail servers take. */
#define REPORT_ATTACHMENT_LIMIT 25000000

/* Does what the "report" query asks, but writes to `out`. */
json_t *report_make(struct workspace *workspace, FILE *out);

/* steps.c */
json_t *query_steps(struct workspace *workspace);

/* delta.c: what turns `before`, which may be NULL, into `after`, or NULL if they are equal. It is
 * [value] to replace, or an object of the deltas of the members or items that differ. */
json_t *delta_between(const json_t *before, json_t *after);

/* marks.c: the author's "note", "bookmarks", "call" and "pixel". */

/* Those that came in the zip, without any that do not fit the capture; null if none came. */
json_t *marks_describe(struct capture *capture);
/* Those, overridden by the request's. NULL with the error set if these do not fit. */
json_t *marks_requested(struct workspace *workspace);

/* redacted.c */

struct redacted {
    int fd; /* -1 to start */
    char path[32];
    struct workspace workspace;
};

/* Makes the copy that the request's "redact" asks for, and renumbers the calls in `marks` for it.
 * Its contact sheet becomes the payload. Returns what was removed and what remains, or NULL with
 * the error set. Close it either way. */
json_t *redacted_open(struct redacted *redacted, struct workspace *workspace, json_t *marks);
void redacted_close(struct redacted *redacted);

/* The page and the summary are made from `facts`. It has "info", "marks", "draws", "problems",
 * "close_ups", and whichever of "steps", "check", "findings" and "profile" were answered. */

/* gather.c: asks a server, since a driver may crash or hang, and adds to `facts`. What fails goes
 * into "problems". `records` gets the payload of "steps". */
void gather_replay(const char *path, const json_t *request, json_t *facts, struct bytes *records);
/* summary.c */
void summary_write(FILE *out, const json_t *facts);
/* page.c */
bool page_write(FILE *out, const json_t *facts, const struct bytes *records);
