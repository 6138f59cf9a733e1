/* What a pixel should hold once a draw's fragments have been blended into it, worked out from the
 * specification, with the room that it leaves a driver for rounding. */
#pragma once
#include "replay/analysis/pixel/self_check.h"
#include "replay/analysis/pixel/values.h"
#include "replay/redraw/rules.h"

struct forecast {
    bool is_made;
    struct values values;
    float slack[4], depth_slack; /* infinite where GL leaves the value undefined */
    /* Of the colour image. */
    GLint bits[4], component_type;
    bool is_srgb, blends, sets_alpha_to_one, clamps;
    GLenum logic_op; /* 0 also where the image's format makes it do nothing */
    GLboolean mask[4];
    struct blending blending;
    float constant[4];
};

/* Needs the draw's state. `buffer` is the draw buffer of the colour, or -1. */
void forecast_begin(struct forecast *forecast, const struct rules *rules, int buffer,
                    const struct values *before);
/* Blends or stores a fragment's output, of which the shader gave the first `components`. */
void forecast_write(struct forecast *forecast, const union texel *output, int components,
                    const union texel *second);
/* The colour so far, as a shader would fetch it. */
union texel forecast_fetch(const struct forecast *forecast);
/* Adds `verdict` to the check if the values differ. */
void forecast_compare(const struct forecast *forecast, const struct values *after,
                      enum check_verdict verdict, struct self_check *check);
