/* The parts of the Debugger panel. But for the first two, they need a log. */
#pragma once
#include "core/protocol/step_values.h"
#include "inspector/model/debugging.h"
#include "inspector/panels/source_search.h"
#include "inspector/ui/scroller.h"

enum debugger_table {
    TABLE_LOOP,
    TABLE_WORKGROUP,
    TABLE_SHARED,
    TABLE_COUNT
};

struct loop_table {
    struct reply *log; /* that `rows` is of */
    size_t loop;
    json_t *rows;     /* as step_loop_table gives it */
    float widths[64]; /* the widest so far */
    int first_column, outwards;
    unsigned moves;
    struct scroller scroller;
};

struct grids {
    char typed[128], expression[128];
    struct reply *across;   /* stays, faded, until the next answer has come */
    json_t *cells;          /* its values, as leaves */
    int component, columns; /* 0 unless the user has chosen */
    int variable;           /* among the shared ones */
    struct scroller scroller;
};

struct debugger {
    struct debugging debugging;
    struct source_search search;
    int cursor_line; /* 0 while it goes with the step */
    unsigned shown_moves;
    float shown_width;
    int passes_to_seek;
    int conditioned_line; /* whose condition is to get the keyboard */
    char new_watch[128];
    json_t *opened; /* an object: the names of the arrays and structs that are unfolded */
    enum debugger_table table;
    bool hides_table;
    bool returns_large; /* it gave up the whole window to show a texel */
    struct loop_table loop;
    struct grids grids;
};

/* debugger_subject.c */

/* The stage, and the numbers that choose the invocation. It leaves the rest of the line. False
 * until it is known which invocation to ask for. */
bool debugger_draw_subject(struct panel *panel, struct rect *line);
/* Cuts lines off the top for all that makes the log less than the whole truth. */
void debugger_draw_doubts(struct debugging *debugging, struct rect *area);

/* debugger_source.c */

void debugger_draw_source(struct debugger *debugger, struct rect area);
/* Empties `text`, and gives what it had with its numbers cut to that many digits. */
struct phrase debugger_take_rounded(struct bytes *text, int digits);
/* The step before `now` that the margin shows for a line, or NO_STEP. */
size_t debugger_margin_step(struct debugger *debugger, int line);

/* debugger_values.c, debugger_stack.c */

void debugger_draw_variables(struct debugger *debugger, struct rect area);
void debugger_draw_stack(struct panel *panel, struct rect area);
uint32_t debugger_color_of(const json_t *leaf, uint32_t usual);

/* debugger_loop.c, debugger_grids.c. `bar` is what their tabs leave of a line. */

void debugger_draw_loop(struct debugger *debugger, struct rect bar, struct rect area);
void debugger_draw_workgroup(struct panel *panel, struct rect bar, struct rect area);
void debugger_draw_shared(struct debugger *debugger, struct rect bar, struct rect area);
void debugger_show_across(struct debugger *debugger, const char *expression);

static inline const struct step_log *debugger_steps(const struct debugger *debugger) {
    return &debugging_log(&debugger->debugging)->steps;
}
