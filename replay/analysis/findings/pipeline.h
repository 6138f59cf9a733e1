/* Which images of its framebuffer a draw could write. */
#pragma once
#include "replay/redraw/rules.h"

#define PIPELINE_MAX_BUFFERS 8

struct color_buffer {
    GLenum attachment; /* GL_BACK, GL_COLOR_ATTACHMENTi, or GL_NONE if nothing is drawn to */
    GLboolean mask[4];
    bool blends;
};

struct pipeline {
    GLuint framebuffer;
    int buffer_count; /* up to the last that is drawn to */
    struct color_buffer buffers[PIPELINE_MAX_BUFFERS];
    bool writes_depth, writes_stencil, writes_stencil_on_failure;
};

void pipeline_read(struct pipeline *state, const struct rules *rules);
