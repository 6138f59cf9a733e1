// Context state that is set in frame 0 and never again.
#include "draw.h"

static void blend_once(int frame) {
    if (frame == 0) {
        glEnable(GL_BLEND);
        glBlendColor(0.9f, 0.5f, 0.2f, 0.6f);
        glBlendFuncSeparate(GL_CONSTANT_COLOR, GL_DST_ALPHA, GL_CONSTANT_ALPHA, GL_ONE);
        glBlendEquationSeparate(GL_FUNC_ADD, GL_FUNC_REVERSE_SUBTRACT);
        glClearColor(0.3f, 0.1f, 0.4f, 0.9f);
    }
    paint((struct box){8, 8, 40, 40, 0}, GREEN);
    paint(bar(frame), WHITE);
}

static void blend_per_draw_buffer(int frame) {
    static GLuint framebuffer, program, textures[3];
    if (frame == 0) {
        framebuffer = framebuffer_create();
        for (int i = 0; i < 3; i++) {
            textures[i] = attach_texture(GL_COLOR_ATTACHMENT1 + i, GL_RGBA8);
        }
        // Draw buffer 0 is left alone, because the window uses it too.
        glDrawBuffers(4, (GLenum[]){GL_NONE, GL_COLOR_ATTACHMENT1, GL_COLOR_ATTACHMENT2,
                                    GL_COLOR_ATTACHMENT3});
        glClear(GL_COLOR_BUFFER_BIT);
        glEnablei(GL_BLEND, 1);
        glBlendFunci(1, GL_ONE, GL_ONE);
        glEnablei(GL_BLEND, 2);
        glBlendFuncSeparatei(2, GL_SRC_ALPHA, GL_ONE, GL_ONE, GL_ZERO);
        glBlendEquationSeparatei(2, GL_FUNC_SUBTRACT, GL_MAX);
        glColorMaski(3, GL_TRUE, GL_FALSE, GL_TRUE, GL_TRUE);
        program = quad_program(
            GLSL "in vec2 uv;\nlayout(location = 0) out vec4 colors[4];\n"
                 "void main() {\n"
                 "    colors[0] = colors[1] = colors[2] = colors[3] = vec4(uv, 0.7, 0.8);\n"
                 "}\n");
    }
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glClear(GL_COLOR_BUFFER_BIT);
    quad_draw(program, WHOLE);
    quad_draw(program, bar(frame));
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    for (int i = 0; i < 3; i++) {
        show_texture(textures[i], (struct box){0, i * 21, SIZE, 20, 0});
    }
}

static void stencil_front_and_back(int frame) {
    if (frame == 0) {
        glEnable(GL_STENCIL_TEST);
        glClearStencil(0x52);
        glClear(GL_STENCIL_BUFFER_BIT);
        glStencilFuncSeparate(GL_FRONT, GL_GREATER, 0x04, 0x0f);
        glStencilOpSeparate(GL_FRONT, GL_KEEP, GL_KEEP, GL_INCR);
        glStencilFuncSeparate(GL_BACK, GL_EQUAL, 0x53, 0x7f);
        glStencilOpSeparate(GL_BACK, GL_DECR, GL_KEEP, GL_INVERT);
        glStencilMaskSeparate(GL_BACK, 0x03);
    }
    for (int i = 0; i < 5; i++) {
        paint((struct box){i * 8 + frame % 10, 0, 30, SIZE, 0}, frame_color(i));
        paint((struct box){SIZE, i * 10, -SIZE, 16, 0}, frame_color(i + 8));
    }
}

static void depth_range_and_offset(int frame) {
    static GLuint program;
    if (frame == 0) {
        program = quad_program(FRAGMENT("", "vec4(gl_FragCoord.z, gl_DepthRange.near, uv.y, 1.0)"));
        glEnable(GL_DEPTH_TEST);
        glDepthFunc(GL_GREATER);
        glDepthRangef(0.75f, 0.25f);
        glClearDepthf(0.5f);
        glClear(GL_DEPTH_BUFFER_BIT);
        glEnable(GL_POLYGON_OFFSET_FILL);
        glPolygonOffset(1.5f, 4096);
    }
    // Cell 8 lies at the clear depth, so only the offset lets it through.
    for (int i = 0; i < 16; i++) {
        struct box box = cell(i + frame);
        box.z = (i - 8) / 10.0f;
        quad_draw(program, box);
    }
}

static void cull_scissor_and_masks(int frame) {
    if (frame == 0) {
        glEnable(GL_CULL_FACE);
        glCullFace(GL_FRONT);
        glFrontFace(GL_CW);
        glViewport(4, 2, 56, 60);
        glEnable(GL_SCISSOR_TEST);
        glScissor(10, 6, 44, 40);
        glColorMask(GL_TRUE, GL_FALSE, GL_TRUE, GL_TRUE);
        glEnable(GL_DEPTH_TEST);
        glDepthMask(GL_FALSE);
    }
    paint((struct box){0, 0, SIZE, 30, -0.5f}, YELLOW);
    paint(bar(frame), BLUE);
    paint((struct box){SIZE, 0, -SIZE, SIZE, -0.9f}, WHITE);
}

static void rasterizer_discard_left_on(int frame) {
    if (frame > 0) {
        paint(WHOLE, RED);
    }
    glDisable(GL_RASTERIZER_DISCARD);
    paint(bar(frame), GREEN);
    glEnable(GL_RASTERIZER_DISCARD);
}

// glBlendEquationSeparate refuses the advanced equations.
static void advanced_blend_once(int frame) {
    static GLuint program;
    if (frame == 0) {
        program = quad_program(FRAGMENT("layout(blend_support_multiply) out;", "vec4(uv, 0.5, 1)"));
        glEnable(GL_BLEND);
        glBlendEquation(GL_MULTIPLY);
        glClearColor(0.5f, 0.6f, 0.7f, 1);
    }
    quad_draw(program, bar(frame));
    observe_integer("equation", GL_BLEND_EQUATION_RGB);
}

// The window's depth is from frame 0, and the first draws of a frame do not need it.
static void depth_test_between_draws(int frame) {
    if (frame == 0) {
        glEnable(GL_DEPTH_TEST);
        paint((struct box){0, 16, SIZE, 16, -0.5f}, RED);
    }
    glDisable(GL_DEPTH_TEST);
    glEnable(GL_DITHER);
    paint(cell(0), BLUE);
    paint(cell(1), YELLOW);
    glEnable(GL_DEPTH_TEST);
    paint(bar(frame), GREEN);
}

// Each pixel column passes only if the window's depth comes back to the last bit.
static void kept_depth_is_equal(int frame) {
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(frame ? GL_EQUAL : GL_ALWAYS);
    for (int x = 0; x < SIZE; x++)
        paint((struct box){(float)x, 0, 1, (float)(SIZE - x), (float)x * 0.0301f - 0.95f},
              frame_color(frame));
}

const struct scenario state_scenarios[] = {
    {"blend_once", .draw = blend_once},
    {"blend_per_draw_buffer", .draw = blend_per_draw_buffer},
    {"stencil_front_and_back", .draw = stencil_front_and_back},
    {"depth_range_and_offset", .draw = depth_range_and_offset},
    {"cull_scissor_and_masks", .draw = cull_scissor_and_masks},
    {"rasterizer_discard_left_on", .draw = rasterizer_discard_left_on, .keeps_pixels = true},
    {"depth_test_between_draws", .draw = depth_test_between_draws, .keeps_pixels = true},
    {"kept_depth_is_equal", .draw = kept_depth_is_equal, .keeps_pixels = true},
    {"advanced_blend_once", .draw = advanced_blend_once},
    {0},
};
