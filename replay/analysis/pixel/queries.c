#include "replay/analysis/pixel/queries.h"

const struct query pixel_queries[] = {
    {"pixel", query_pixel, "x y texture renderbuffer level layer sample", "attachment",
     "whole_frame"},
    {"overlay", query_overlay, .texts = "kind attachment"},
    {0},
};
