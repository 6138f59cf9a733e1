/* A "step" answer, made ready for a debugger to move through. Nothing here needs a GPU, or asks the
 * server. docs/queries.md describes the answer's fields.
 *
 * A debugger stands at a step, by its index, before that step has run: variables hold what the
 * earlier steps left. */
#pragma once
#include "core/base/bytes.h"
#include "core/base/map.h"
#include "core/protocol/fields.h"

#define STEP_DEFAULT_LIMIT 200000
#define STEP_HIGHEST_LIMIT 1000000
/* In place of a step's index. */
#define NO_STEP SIZE_MAX

/* Kept apart from the answer, since a move may look at those of every step. */
struct step_position {
    int line, depth;
};

struct step_log {
    json_t *answer;
    size_t count; /* of steps; at least 1 */
    /* Private. */
    struct bytes positions; /* struct step_position */
    struct bytes calls;     /* size_t: for each step, the step that entered its function */
    struct bytes histories; /* struct step_history */
    struct map by_leaf, by_variable;
};

/* Takes a reference of its own. False, with nothing to close, for an answer that has no steps, or
 * without memory. */
bool step_log_open(struct step_log *log, json_t *answer);
/* Leaves it zeroed. */
void step_log_close(struct step_log *log);

/* NULL past the end. */
static inline const json_t *step_at(const struct step_log *log, size_t step) {
    return json_array_get(json_object_get(log->answer, "steps"), step);
}

static inline int step_line(const struct step_log *log, size_t step) {
    return step < log->count ? ARRAY_OF(struct step_position, log->positions)[step].line : 0;
}

static inline int step_depth(const struct step_log *log, size_t step) {
    return step < log->count ? ARRAY_OF(struct step_position, log->positions)[step].depth : 0;
}

/* One function of the call stack. */
struct step_place {
    size_t now;  /* where the debugger stands */
    size_t step; /* the function's own latest step, which has its line and its name */
};

/* `up` is 0 for the innermost function, and step_depth for main. */
struct step_place step_place(const struct step_log *log, size_t now, int up);

/* The first NaN or infinity that the step writes, reads or returns: its leaf, or NULL. */
const json_t *step_not_finite(const json_t *step);

/* For the log's other files. A leaf is a scalar, a vector or a matrix within a variable. */

struct step_version {
    size_t seen_from; /* the first step that sees it; 0 for an input */
    size_t step;      /* that gave it, or NO_STEP for an input */
    json_t *leaf;
    bool is_write; /* else the invocation only saw it, in memory */
};

struct step_history {
    struct bytes versions; /* struct step_version, in order */
    size_t next, last; /* 1 + the index of the variable's next leaf; in its first, of its last */
};

/* Of the leaf with that name, or for NULL of the variable's first. NULL if there is none. */
const struct step_history *step_history_find(const struct step_log *log, struct step_place place,
                                             size_t variable, const char *name);
const struct step_history *step_history_next(const struct step_log *log,
                                             const struct step_history *history);
/* The latest that `now` sees, or NULL. */
const struct step_version *step_history_at(const struct step_history *history, size_t now);
