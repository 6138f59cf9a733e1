/* Compares the sides' frames as wholes. */
#pragma once
#include "replay/analysis/diff/sides.h"

/* What the frames so far have shown. Zero it to start. */
struct frames_outcome {
    json_t *first_difference; /* a pair */
    json_t *harmless;         /* the first pair whose inputs differ to no effect */
    struct bytes timed_rows;
    bool differs;
};

/* Returns the frames' entry. */
json_t *frames_compare(struct diff *diff, struct frames_outcome *outcome);
