/* One invocation of a shader that is being stepped through, and where in its log the user stands.
 * It stays as it is when another draw is selected. */
#pragma once
#include "core/protocol/step_moves.h"
#include "inspector/model/inspector.h"

/* The digest of a "step" answer. */
struct debug_log {
    struct step_log steps;
    struct map lines;      /* those that run */
    struct bytes barriers; /* size_t: the steps that list shared memory */
};

struct breakpoint {
    int line;
    char condition[128];
};

/* All zeros is none. */
struct debugging {
    json_t *invocation; /* the fields of a "step" request that choose it, and its limit */
    struct place place;
    struct reply *reply; /* the last one stays while the next loads */
    bool is_loading, is_same_shader;
    /* Where to stand once the log has come. */
    int sought_line;
    bool seeks_not_finite;

    size_t now, earlier; /* the step, and the one before the latest move */
    int up;              /* the function of the call stack whose variables are shown */
    unsigned moves;      /* rises whenever any of those three, or the log, changes */
    struct phrase news;  /* why it stopped here */
    bool is_news_bad;
    struct bytes breakpoints;
    json_t *watches; /* an array of expressions */

    json_t *margin, *variables, *watched; /* made when they are first wanted after a move */
};

void debugging_finish(struct debugging *debugging);
/* Takes the reference. */
void debugging_start(struct debugging *debugging, struct place place, json_t *invocation);
/* Goes to another invocation of the same shader, at the same line. NULL drops the field. */
void debugging_change(struct debugging *debugging, const char *field, json_t *value);
/* About the invocation. */
struct request debugging_request(const struct debugging *debugging,
                                 const struct inspector *inspector, const char *query);
/* Asks for the log, and takes it in once it has come. */
void debugging_update(struct debugging *debugging, struct inspector *inspector);
/* NULL while there is none. */
const struct debug_log *debugging_log(const struct debugging *debugging);

/* The rest need a log. */

void debugging_go(struct debugging *debugging, size_t step);
void debugging_move(struct debugging *debugging, enum step_move move, bool is_backwards);
void debugging_run_to_line(struct debugging *debugging, int line);
void debugging_find_not_finite(struct debugging *debugging);
void debugging_choose_function(struct debugging *debugging, int up);
struct step_place debugging_place(const struct debugging *debugging);

struct breakpoint *debugging_breakpoint(const struct debugging *debugging, int line);
void debugging_toggle_breakpoint(struct debugging *debugging, int line);
void debugging_add_watch(struct debugging *debugging, const char *expression);
void debugging_remove_watch(struct debugging *debugging, size_t index);

/* As step_margin and step_variables give them. */
const json_t *debugging_margin(struct debugging *debugging);
const json_t *debugging_variables(struct debugging *debugging);
/* For each watch, what step_watch gives, or else a text that says why it gives nothing. */
const json_t *debugging_watched(struct debugging *debugging);
