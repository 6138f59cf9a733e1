/* The answer of "mesh_shape", placed in a space that can be looked at from any side. */
#pragma once
#include "inspector/client/worker.h"

struct vector {
    float x, y, z;
};

/* Empty while `low` lies above `high`. */
struct bounds {
    struct vector low, high;
};

enum facing {
    FACING_FRONT,
    FACING_BACK,
    FACING_NO_AREA
};

struct shape {
    size_t point_count, primitive_count;
    int corner_count;        /* of each primitive */
    const uint32_t *corners; /* these two lie in the reply's payload */
    const uint8_t *facings;  /* NULL where GL has not judged them */
    bool is_front_clockwise;
    struct bounds bounds;
    /* The corners of the near end of the view, and then of the far end, each going round. */
    struct vector frustum[8];
    bool has_frustum, has_perspective, has_far_plane;
    struct vector points[]; /* x is NaN for a vertex with no place */
};

extern const struct digest shape_digest;

void bounds_add(struct bounds *bounds, struct vector point);
