/* Takes out of a capture what its receiver has no right to see. docs/reports.md gives the rules.
 */
#pragma once
#include "core/base/error.h"
#include "replay/file/capture.h"
#include <jansson.h>

enum redact_scope {
    REDACT_CAMERA,
    REDACT_ALL, /* takes the same; scripts still say it */
    REDACT_EVERYTHING
};

/* Objects that the user vouches for. */
struct spared {
    enum object_kind kind;
    GLuint first, last;
};

struct redact_plan {
    enum redact_scope scope;
    struct bytes spared; /* struct spared */
    bool spares_uniforms;
};

/* From the request's "redact" and "keep". Finish it either way. */
bool redact_plan_read(struct redact_plan *plan, const json_t *request, struct error *error);
void redact_plan_finish(struct redact_plan *plan);
const char *redact_scope_name(enum redact_scope scope);

/* Writes a redacted copy of the whole capture, as the request asks, over `path`, which should be a
 * scratch file: it is written in place. Returns the "redaction" of docs/queries.md, and puts the
 * contact sheet's pixels into `sheet`. */
json_t *redact_copy(struct capture *capture, const json_t *request, const char *path,
                    struct bytes *sheet, struct error *error);
