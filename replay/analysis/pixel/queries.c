#include "replay/analysis/pixel/queries.h"

static const struct query queries[] = {
    {"pixel", query_pixel, "x y texture renderbuffer level layer sample", "attachment",
     "whole_frame", "target"},
    {"overlay", query_overlay, .texts = "kind attachment"},
    {0},
};

const struct feature pixel_feature = {.queries = queries};
