/* How two draws differ, one in each side's frame. */
#pragma once
#include "replay/analysis/diff/align.h"
#include "replay/analysis/diff/contents.h"

/* pair.c. For a draw with no partner, its outputs are compared with what they were before it. */

bool pair_outputs_differ(struct diff *diff, struct row row);
/* Whether the attachment of that name differs just after both draws. */
bool pair_attachment_differs(struct diff *diff, struct row row, const char *attachment);
/* {"a", "b", "outputs", "inputs", "omitted_inputs"} */
json_t *pair_describe(struct diff *diff, struct row row);
/* The same for one of an alignment's rows, with "follows" for a draw that has no partner. */
json_t *pair_describe_row(struct diff *diff, const struct bytes *rows, size_t index);

/* settings.c: every input that the "state" query shows. */

/* From a kind, a space and a name to an entry. Seeks to just after the draw. */
json_t *settings_get(struct side *side, int32_t draw);
/* Appends those that differ. Where data lies is told only if `wants_layout`. */
void settings_compare(json_t *const settings[SIDE_COUNT], bool wants_layout, json_t *inputs);
/* Gives the entry "set_by", if the settings have one of its kind and name. */
void settings_add_setters(struct diff *diff, json_t *const settings[SIDE_COUNT], json_t *entry);

/* shader_lines.c: an entry with "lines", or NULL if only the ends of lines differ. */
json_t *shader_lines_compare(const char *a, const char *b);

/* search.c */

/* The frames' first differing pair, described, or NULL. `is_sampled` tells that some pairs with
 * differing inputs were passed over. */
json_t *search_pairs(struct diff *diff, const struct bytes *rows, bool *is_sampled);
/* The first draw without a partner that changes the picture after the last pair, or NULL. */
json_t *search_last_draws(struct diff *diff, const struct bytes *rows);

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
