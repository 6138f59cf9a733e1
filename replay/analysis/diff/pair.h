/* How two draws differ, one in each side's frame. */
#pragma once
#include "replay/analysis/diff/align.h"
#include "replay/analysis/diff/contents.h"

/* For a draw with no partner, its outputs are compared with what they were before it. Zeroed, it
 * stands for no pair. */
struct pair {
    const struct frame *frames[SIDE_COUNT];
    struct row row;
    int32_t follows; /* for a draw with no partner: the other side's last draw before it */
    struct bytes outputs, inputs; /* struct difference */
    size_t omitted_inputs;
};

/* pair.c */

bool pair_outputs_differ(struct diff *diff, struct row row);
/* Whether the attachment of that name differs just after both draws. */
bool pair_attachment_differs(struct diff *diff, struct row row, const char *attachment);
/* Compares the draws of one of an alignment's rows. */
struct pair pair_compare(struct diff *diff, const struct row *rows, size_t index);
/* {"a", "b", "outputs", "inputs", "omitted_inputs"}, and "follows" if there is no partner. */
json_t *pair_describe(const struct diff *diff, const struct pair *pair);
void pair_finish(struct pair *pair);

static inline bool pair_exists(const struct pair *pair) {
    return pair->frames[SIDE_A];
}

/* search.c */

/* The frames' first differing pair, if any. `is_sampled` tells that some pairs with differing
 * inputs were passed over. */
struct pair search_pairs(struct diff *diff, const struct bytes *rows, bool *is_sampled);
/* The first draw without a partner that changes the picture after the last pair, if any. */
struct pair search_last_draws(struct diff *diff, const struct bytes *rows);

/* times.c */

/* A row of the whole comparison, by the draws' places among all of their captures'. */
struct timed_row {
    struct row row;
    bool has_changed_inputs;
    uint32_t pixels; /* of its target */
};

/* `rows` is an array of those. Negative `rounds` leave their number to this. */
json_t *times_compare(struct diff *diff, const struct bytes *rows, int rounds);

static inline bool row_is_pair(struct row row) {
    return row.items[SIDE_A] != NO_PARTNER && row.items[SIDE_B] != NO_PARTNER;
}

/* The first side that has a draw in it. */
static inline int row_side(struct row row) {
    return row.items[SIDE_A] == NO_PARTNER ? SIDE_B : SIDE_A;
}
