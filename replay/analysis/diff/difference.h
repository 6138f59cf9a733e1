/* One way in which two draws' inputs or outputs differ. Its texts last until the query ends. */
#pragma once
#include "replay/analysis/diff/sides.h"
#include "replay/analysis/state/datum.h"
#include "replay/query/compare.h"

struct listed_line {
    int side, number;
    const char *text;
};

/* Only the parts that apply are set. */
struct difference {
    const char *kind, *name;         /* NULL for a frame's picture */
    struct datum values[SIDE_COUNT]; /* for elements, of the first that differs */
    struct comparison pixels;
    size_t elements, differing_elements;
    int64_t first_element;
    int lone_lines[SIDE_COUNT];
    struct bytes lines; /* struct listed_line */
    bool is_in_image;
    int level, layer, sample;
    /* For an input: the calls that set it, and if it has contents, their objects and last writers.
     */
    bool is_input, has_contents;
    uint32_t setters[SIDE_COUNT], resources[SIDE_COUNT], writers[SIDE_COUNT];
};

static inline bool difference_is_of(const struct difference *difference, const char *kind) {
    return strcmp(difference->kind, kind) == 0;
}

/* With the message that every view shows for it. */
json_t *difference_describe(const struct diff *diff, const struct difference *difference);
/* For an array of them. */
json_t *differences_describe(const struct diff *diff, const struct bytes *list);
void differences_finish(struct bytes *list);
