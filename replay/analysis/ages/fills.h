/* What filled each texture that a draw samples, and where that had its contents from. */
#pragma once
#include "replay/analysis/frames/times.h"
#include "replay/analysis/usage/usage.h"

enum fill_kind {
    FILL_EARLIER, /* nothing did since `call`, with which the recorded frames begin */
    FILL_UPLOAD,
    FILL_COPY,
    FILL_DRAW,
    FILL_STORE,   /* a shader had it as an image or as storage */
    FILL_MAP,     /* the program wrote through a map */
    FILL_OUTSIDE, /* CUDA, a camera or a decoder did */
    FILL_KIND_COUNT,
};

/* Fills are numbered from 1, and 0 is none. */
struct fill {
    enum fill_kind kind;
    uint32_t resource;
    uint32_t call;           /* that made it, or at which jgfx noticed it */
    uint32_t source, origin; /* the fill that it was copied from, and the end of that chain */
    uint32_t before;         /* the object's fill before this one */
    uint32_t frame;          /* by its number */
    int64_t time;            /* in ticks; 0 if it is not known */
    bool is_exact;           /* otherwise it may have come sooner */
    uint64_t start, end;     /* the bytes of a buffer */
};

struct sampling {
    uint32_t call, resource, fill;
};

struct fills {
    const struct usage *usage;
    struct frame_times times;
    struct bytes list, samplings; /* the second in the order of the calls */
};

/* NULL, with the error set, on failure. */
const struct fills *fills_get(struct workspace *workspace);

static inline struct fill *fill_at(const struct fills *fills, uint32_t number) {
    return &ARRAY_OF(struct fill, fills->list)[number - 1];
}
