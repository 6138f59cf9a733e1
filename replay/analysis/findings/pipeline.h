/* The fixed-function state that decides whether a draw's fragments land. */
#pragma once
#include "core/api/gl.h"

#define PIPELINE_MAX_BUFFERS 8

enum test {
    TEST_SCISSOR,
    TEST_CULL,
    TEST_SAMPLE_MASK,
    TEST_SAMPLE_COVERAGE,
    TEST_ALPHA_TO_COVERAGE,
    TEST_STENCIL,
    TEST_DEPTH,
    TEST_COUNT
};

/* What glEnable takes for each. */
extern const GLenum test_switches[TEST_COUNT];

struct color_buffer {
    GLenum attachment; /* GL_BACK, GL_COLOR_ATTACHMENTi, or GL_NONE if nothing is drawn to */
    GLboolean mask[4];
    bool blends;
};

struct pipeline {
    GLuint framebuffer;
    GLint viewport[4], scissor[4];
    bool tests[TEST_COUNT];
    GLenum front_face, depth_function;
    bool depth_mask;
    GLuint stencil_masks[2];
    int buffer_count; /* up to the last that is drawn to */
    struct color_buffer buffers[PIPELINE_MAX_BUFFERS];
    /* These follow from the rest and from the framebuffer. */
    bool writes_depth, writes_stencil, writes_stencil_on_failure;
};

void pipeline_read(struct pipeline *state);
/* Sets what differs, apart from the framebuffer, its draw buffers and the scissor box. */
void pipeline_change(const struct pipeline *from, const struct pipeline *to);
/* Turns every write mask off. */
void pipeline_mask_all(struct pipeline *state);

struct blending {
    GLenum equation, source, target, alpha_equation, alpha_source, alpha_target;
};

struct blending pipeline_blending(int buffer);
