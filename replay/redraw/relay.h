/* Records what a draw's vertices bring, or what GL's built-in state makes of that, through a vertex
 * shader of jgfx's own that only hands it on. */
#pragma once
#include "replay/redraw/variant.h"

struct relayed {
    const char *type;       /* a scalar or a vector of 32-bit numbers */
    const char *expression; /* in the compatibility profile's GLSL, or NULL for an attribute */
    int location;           /* of that attribute */
    bool is_double;         /* it is declared with doubles, which become floats */
};

/* Up to VARIANT_MAX_VARYINGS of them, side by side. If the first is a vec4, it is also the
 * position. */
bool relay_link(const struct action *action, const struct relayed *values, int count,
                struct variant *variant, struct error *error);
/* Runs the draw with a variant that has varyings, and no geometry or tessellation stage. Leaves
 * those of its first `room` vertices in `recorded`, in the order in which it gives them. */
bool relay_record(const struct action *action, const struct variant *variant, size_t vertex_size,
                  size_t room, struct bytes *recorded);

/* False for the mesh of an evaluator, whose vertices tell its shape only as whole primitives. */
bool draw_takes_points(const struct call *draw);
