/* The two captures of a comparison, each with a player of its own. Only one has its context
 * current, so whatever touches GL enters its side first. */
#pragma once
#include "core/gl/vertex_input.h"
#include "replay/analysis/usage/usage.h"

enum {
    SIDE_A,
    SIDE_B,
    SIDE_COUNT
};

struct side {
    struct diff *diff;
    struct workspace *workspace;
    struct capture *capture;
    struct player *player;
    const struct frame *frame;                     /* being compared */
    struct decoded_call decoded;                   /* the draw whose contents were last listed */
    struct bytes block_values[VERTEX_ARRAY_COUNT]; /* of that draw, if it is a block */
    struct fingerprints *fingerprints;
};

/* Side A is the workspace that owns this. */
struct diff {
    struct side sides[SIDE_COUNT], *current;
    struct workspace other;
    char *other_path; /* NULL where both sides show one capture */
    int tolerance;
    struct bytes texts; /* kept until this query ends */
    uint32_t unread;    /* outputs that could not be compared, in this query */
    bool has_failed;    /* memory ran out in this query */
};

/* Opens the request's "other", unless it is open. NULL, with the error set, on failure. */
struct diff *diff_begin(struct workspace *workspace);
/* Gives the context back to side A. Returns `answer`, or NULL if memory ran out. */
json_t *diff_end(struct diff *diff, json_t *answer);

struct player *side_enter(struct side *side);
/* `draw` counts within the side's frame. */
uint32_t side_call(const struct side *side, int32_t draw);
/* These enter the side, and are false if it has no context there. */
bool side_seek_before(struct side *side, int32_t draw);
bool side_seek_after(struct side *side, int32_t draw);
/* Runs a query, and takes the reference to `request`. A problem becomes side A's. */
json_t *side_ask(struct side *side, const char *query, json_t *request);
/* Makes the usage if need be, which leaves the player at no place. */
const struct usage *side_usage(struct side *side);
/* {"frame"}, and "draw" unless that is negative. */
json_t *side_place(const struct frame *frame, int32_t draw);
/* {"frame", "draw", "call", "text"}, where "draw" is null for another call. Null for NO_CALL. */
json_t *side_describe_call(const struct side *side, uint32_t call);

static inline const char *side_field(int side) {
    return side == SIDE_A ? "a" : "b";
}
