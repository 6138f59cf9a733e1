/* The blend equations of OpenGL ES 3.2, with a second source. */
#pragma once
#include "replay/redraw/rules.h"

struct blend_inputs {
    float source[4], second[4], target[4], constant[4];
};

void equations_blend(const struct blending *blending, const struct blend_inputs *inputs,
                     float result[4]);
