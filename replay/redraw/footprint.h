/* The pixels that an action can write, so that what looks at its result need not read a whole
 * target. A footprint may hold more than those, and never fewer. */
#pragma once
#include "replay/redraw/redraw.h"

#define FOOTPRINT_BOXES 16
/* Larger than any image. */
#define FOOTPRINT_LIMIT ((struct box){0, 0, 1 << 16, 1 << 16})

/* Boxes that do not overlap, from the bottom left. Zero it to start. */
struct footprint {
    struct box boxes[FOOTPRINT_BOXES];
    int count;
};

void footprint_add(struct footprint *footprint, struct box box);

/* Adds what the action can write `within` a box. Where the viewport and the scissor leave more than
 * `few_pixels`, this redraws it to learn where its primitives lie. */
void footprint_add_action(struct footprint *footprint, const struct action *action,
                          struct box within, int64_t few_pixels);
/* Where its fragments can lie before any test, by its viewport alone. */
struct box footprint_of_viewport(const struct action *action);

/* Reading this many pixels takes about as long as finding a draw's primitives. */
#define FOOTPRINT_FEW_PIXELS (1 << 17)

static inline int64_t box_area(struct box box) {
    return (int64_t)box.width * box.height;
}
