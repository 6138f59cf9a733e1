/* Compares the sides' frames as wholes. */
#pragma once
#include "replay/analysis/diff/pair.h"

/* What the frames so far have shown. Zero it to start. */
struct frames_outcome {
    struct pair first_difference;
    struct pair harmless; /* the first whose inputs differ to no effect */
    struct bytes timed_rows;
    bool differs;
};

/* Returns the frames' entry. */
json_t *frames_compare(struct diff *diff, struct frames_outcome *outcome);
