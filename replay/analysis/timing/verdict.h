/* What the times of an experiment say about a draw. */
#pragma once
#include "replay/analysis/timing/measure.h"

/* Each takes one more part of the work away, so each has a part of its own: what the next lacks.
 * A dispatch has four others in their places. */
enum setup {
    SETUP_UNCHANGED,     /* its part is the textures */
    SETUP_TINY_TEXTURES, /* the fragments */
    SETUP_ONE_PIXEL,     /* the vertices */
    SETUP_ONE_PRIMITIVE, /* the overhead that any draw has */
    SETUP_COUNT
};

/* The first four match the setups. */
enum bound {
    BOUND_TEXTURES,
    BOUND_FRAGMENTS,
    BOUND_VERTICES,
    BOUND_OVERHEAD,
    BOUND_MIXED,
    BOUND_WITHIN_NOISE
};

struct verdict {
    enum bound bound;
    enum bound largest, second;                     /* parts */
    double parts[SETUP_COUNT], noises[SETUP_COUNT]; /* the parts add up to the unchanged median */
};

/* Without textures, the second time is not read. */
struct verdict verdict_judge(const struct draw_timing times[SETUP_COUNT], bool has_textures);
