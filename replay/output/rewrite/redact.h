/* Takes out of a capture what its receiver has no right to see. docs/trimming.md gives the rules.
 */
#pragma once
#include "replay/file/capture.h"
#include <jansson.h>

enum redact_scope {
    REDACT_CAMERA,
    REDACT_ALL
};

/* From the value of --redact: "camera" or "all". */
enum redact_scope redact_scope_named(const char *name);
/* Writes a redacted copy of the whole capture over `path`, which should be a scratch file: it is
 * written in place. Needs no driver. Returns {"scope", "removed", "remains"}; each item of the two
 * lists has "kind", "count" and a "text" to show. NULL with errno set on failure. */
json_t *redact_copy(struct capture *capture, enum redact_scope scope, const char *path);
