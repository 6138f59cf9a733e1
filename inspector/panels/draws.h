/* The parts of the Draws panel. */
#pragma once
#include "inspector/client/draw_list.h"
#include "inspector/panels/panels.h"
#include "inspector/ui/scroller.h"

#define HEADING_ROW 22.0f
#define DRAW_ROW 36.0f

/* draws_frames.c: a column of all frames, in which the selected one is open. */

struct outline {
    struct scroller scroller;
    double top; /* of what the open frame holds */
    /* What was last scrolled into sight. */
    struct place place;
    long long call;
    double selection;
    float height;
};

struct contents {
    double height;
    double selection;    /* how far down it the selected row lies */
    const char *count;   /* for the frame's own row */
    const char *problem; /* shown if the height is 0 */
};

/* Draws the frames. The open one's rows, and then scroller_end, are left to the caller. */
void outline_begin(struct outline *outline, struct inspector *inspector, struct rect area,
                   struct contents contents);
/* Keeps the reply in `shown`; without one, marks what is there as loading. Returns whether it is
 * new. */
bool outline_keep(struct shown *shown, struct reply *reply, struct place place);
const struct draw_times *frame_times(const struct frame *frame);
/* Cuts the sum of those draws' times off the right. */
void row_total(struct rect *line, const struct draw_times *times, int first, int last);
void row_bookmark(const struct inspector *inspector, long long call, struct rect row);

/* draws_tree.c */

struct tree {
    struct shown shown;
    struct outline outline;
    struct line *lines; /* and one more, whose top is their height */
    int line_count;
    json_t *folds; /* a set of keys; frames are alike, so they share it */
    bool has_passes;
};

void tree_draw(struct tree *tree, struct inspector *inspector, struct rect area);
void tree_finish(struct tree *tree);

/* draws_rows.c */

struct tree_view {
    struct inspector *inspector;
    const struct draw_list *list;
    const struct draw_times *times; /* may be NULL */
    int frame;
    bool is_stale; /* it is the list of another frame, search or edit */
};

void tree_draw_row(const struct tree_view *view, const struct draw_row *row, struct rect line,
                   struct touch touch);
/* Returns whether the user folds or unfolds it. */
bool tree_draw_heading(const struct tree_view *view, const struct draw_row *row, bool is_folded,
                       struct rect line, struct touch touch);

/* draws_calls.c */

struct calls {
    struct shown shown;
    struct outline outline;
    long long selected; /* it outlasts the loading of the next */
};

void calls_draw(struct calls *calls, struct inspector *inspector, struct rect area);

/* draws_details.c: the selected call's arguments, thread, context, error and stack. */

void details_draw(struct shown *shown, struct desk *desk, struct rect area);
