/* Pairs the items of two sequences, in order, in close to linear time. */
#pragma once
#include "core/base/bytes.h"

#define ALIGN_LEVELS 3
#define NO_PARTNER (-1)

/* Indices into the two sequences, of which one may be NO_PARTNER. */
struct row {
    int32_t items[2];
};

struct alignment {
    int32_t counts[2];
    /* Items with one key at level 0 are the same. Each later level tells fewer of them apart. */
    uint64_t (*key)(const void *data, int side, int32_t index, int level);
    /* How well two go together, up to 2,000,000; 0 if they must not pair. */
    int (*score)(const void *data, int32_t a, int32_t b);
    const void *data;
};

/* Fills `rows` with an array that has each item once. False without memory. */
bool align(const struct alignment *alignment, struct bytes *rows);
