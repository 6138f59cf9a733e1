/* The imaging subset of the compatibility profile, whose stages change every pixel transfer. */
#pragma once
#include "core/api/gl.h"

#define IMAGING_FACTOR_COUNT 16

struct imaging {
    bool is_present, has_matrix;
    unsigned enabled; /* a bit for each colour table, filter and counter */
    GLfloat factors[IMAGING_FACTOR_COUNT], matrix[16];
};

/* Of the current context, which is a compatibility one. */
struct imaging imaging_get(void);
/* Takes the stages that are in use out of transfers, or puts them back. */
void imaging_apply(const struct imaging *imaging, bool is_applied);
