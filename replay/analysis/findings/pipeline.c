#include "replay/analysis/findings/audit.h"
#include <string.h>

const GLenum test_switches[TEST_COUNT] = {
    GL_SCISSOR_TEST, GL_CULL_FACE, GL_SAMPLE_MASK, GL_SAMPLE_COVERAGE, GL_SAMPLE_ALPHA_TO_COVERAGE,
    GL_STENCIL_TEST, GL_DEPTH_TEST};

static void read_buffers(struct pipeline *state) {
    GLint limit = state->framebuffer ? gl_integer(GL_MAX_DRAW_BUFFERS) : 1;
    for (int i = 0; i < limit && i < PIPELINE_MAX_BUFFERS; i++) {
        struct color_buffer *buffer = &state->buffers[i];
        GLenum attachment = (GLenum)gl_integer(GL_DRAW_BUFFER0 + (GLenum)i);
        if (!attachment || !target_parameter(attachment, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE))
            continue;
        buffer->attachment = attachment;
        gl.GetBooleani_v(GL_COLOR_WRITEMASK, (GLuint)i, buffer->mask);
        buffer->blends = gl.IsEnabledi(GL_BLEND, (GLuint)i);
        state->buffer_count = i + 1;
    }
}

static void read_stencil(struct pipeline *state) {
    static const GLenum names[2][4] = {{GL_STENCIL_WRITEMASK, GL_STENCIL_FAIL,
                                        GL_STENCIL_PASS_DEPTH_FAIL, GL_STENCIL_PASS_DEPTH_PASS},
                                       {GL_STENCIL_BACK_WRITEMASK, GL_STENCIL_BACK_FAIL,
                                        GL_STENCIL_BACK_PASS_DEPTH_FAIL,
                                        GL_STENCIL_BACK_PASS_DEPTH_PASS}};
    bool is_on = state->tests[TEST_STENCIL] && gl_integer(GL_STENCIL_BITS);
    for (int face = 0; face < 2; face++) {
        state->stencil_masks[face] = (GLuint)gl_integer(names[face][0]);
        if (!is_on || !(state->stencil_masks[face] & 0xff))
            continue;
        state->writes_stencil_on_failure |=
            gl_integer(names[face][1]) != GL_KEEP || gl_integer(names[face][2]) != GL_KEEP;
        state->writes_stencil |=
            state->writes_stencil_on_failure || gl_integer(names[face][3]) != GL_KEEP;
    }
}

void pipeline_read(struct pipeline *state) {
    *state = (struct pipeline){.framebuffer = (GLuint)gl_integer(GL_DRAW_FRAMEBUFFER_BINDING),
                               .front_face = (GLenum)gl_integer(GL_FRONT_FACE),
                               .depth_function = (GLenum)gl_integer(GL_DEPTH_FUNC),
                               .depth_mask = gl_integer(GL_DEPTH_WRITEMASK)};
    gl.GetIntegerv(GL_VIEWPORT, state->viewport);
    gl.GetIntegerv(GL_SCISSOR_BOX, state->scissor);
    for (int i = 0; i < TEST_COUNT; i++)
        state->tests[i] = gl.IsEnabled(test_switches[i]);
    state->writes_depth =
        state->tests[TEST_DEPTH] && state->depth_mask && gl_integer(GL_DEPTH_BITS);
    read_buffers(state);
    read_stencil(state);
}

void pipeline_change(const struct pipeline *from, const struct pipeline *to) {
    if (memcmp(from->viewport, to->viewport, sizeof to->viewport) != 0)
        gl.Viewport(to->viewport[0], to->viewport[1], to->viewport[2], to->viewport[3]);
    for (int i = 0; i < TEST_COUNT; i++) {
        if (from->tests[i] != to->tests[i])
            gl_set_enabled(test_switches[i], to->tests[i]);
    }
    gl.FrontFace(to->front_face);
    gl.DepthFunc(to->depth_function);
    gl.DepthMask(to->depth_mask);
    gl.StencilMaskSeparate(GL_FRONT, to->stencil_masks[0]);
    gl.StencilMaskSeparate(GL_BACK, to->stencil_masks[1]);
    for (GLuint i = 0; i < (GLuint)to->buffer_count; i++) {
        const GLboolean *mask = to->buffers[i].mask;
        if (!to->buffers[i].attachment)
            continue;
        gl.ColorMaski(i, mask[0], mask[1], mask[2], mask[3]);
        (to->buffers[i].blends ? gl.Enablei : gl.Disablei)(GL_BLEND, i);
    }
}

void pipeline_mask_all(struct pipeline *state) {
    state->depth_mask = false;
    state->stencil_masks[0] = state->stencil_masks[1] = 0;
    for (int i = 0; i < state->buffer_count; i++)
        memset(state->buffers[i].mask, 0, sizeof state->buffers[i].mask);
}

struct blending pipeline_blending(int buffer) {
    GLuint i = (GLuint)buffer;
    return (struct blending){(GLenum)gl_indexed_integer(GL_BLEND_EQUATION_RGB, i),
                             (GLenum)gl_indexed_integer(GL_BLEND_SRC_RGB, i),
                             (GLenum)gl_indexed_integer(GL_BLEND_DST_RGB, i),
                             (GLenum)gl_indexed_integer(GL_BLEND_EQUATION_ALPHA, i),
                             (GLenum)gl_indexed_integer(GL_BLEND_SRC_ALPHA, i),
                             (GLenum)gl_indexed_integer(GL_BLEND_DST_ALPHA, i)};
}
