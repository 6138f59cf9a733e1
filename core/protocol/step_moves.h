/* The moves of a debugger through a log. Each takes the step that it stands at. */
#pragma once
#include "core/base/error.h"
#include "core/protocol/step_log.h"

enum step_move {
    STEP_INTO,
    STEP_OVER,
    STEP_OUT,
    STEP_RUN, /* to a breakpoint, or to the log's end */
};

struct step_breakpoint {
    int line;
    const char *condition; /* a watch that must be true, or NULL */
};

struct step_stop {
    size_t step;
    const struct step_breakpoint *breakpoint; /* that stopped it, or NULL */
    bool is_at_end;                           /* the log ran out first, at either of its ends */
    /* Why that breakpoint's condition could not be worked out, which stops the move too. */
    struct error error;
};

/* One with no condition stops only as its line is entered. `error` must start empty. */
bool step_is_hit(const struct step_log *log, size_t step, const struct step_breakpoint *breakpoint,
                 struct error *error);
/* Breakpoints stop every move. */
struct step_stop step_move(const struct step_log *log, size_t now, enum step_move move,
                           bool is_backwards, const struct step_breakpoint *breakpoints,
                           size_t count);

/* These give NO_STEP if there is none. */

/* The next time that the line is entered, or else the first time. */
size_t step_run_to_line(const struct step_log *log, size_t now, int line);
/* The first step from `first` on that has a NaN or an infinity. Stand one later to see it held. */
size_t step_find_not_finite(const struct step_log *log, size_t first);
/* The step that last wrote any of a name such as `color`, `color.a` or `lights[i].color`. */
size_t step_last_set(const struct step_log *log, struct step_place place, const char *name);

/* The first line from `line` on that the log gets to, or 0. */
int step_next_line(const struct step_log *log, int line);
