// Fixed-function state. Values lean towards those that let a draw show.
#include "operations.h"

static const struct {
    GLenum name;
    int percent_enabled;
    int percent_relaxed; // how often a draw to the window turns it off first
} capabilities[] = {
    {GL_BLEND, 70, 8},
    {GL_CULL_FACE, 50, 0},
    {GL_DEPTH_TEST, 70, 10},
    {GL_STENCIL_TEST, 60, 10},
    {GL_SCISSOR_TEST, 60, 0},
    {GL_DITHER, 50, 0},
    {GL_POLYGON_OFFSET_FILL, 60, 0},
    {GL_PRIMITIVE_RESTART_FIXED_INDEX, 50, 0},
    {GL_RASTERIZER_DISCARD, 20, 70},
    {GL_SAMPLE_ALPHA_TO_COVERAGE, 30, 0},
    {GL_SAMPLE_COVERAGE, 40, 0},
    {GL_SAMPLE_MASK, 40, 0},
    {GL_SAMPLE_SHADING, 20, 0},
};

void state_unmask(void) {
    glDisable(GL_SCISSOR_TEST);
    glDisable(GL_RASTERIZER_DISCARD);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glDepthMask(GL_TRUE);
    glStencilMask(0xff);
}

void state_relax(void) {
    for (int i = 0; i < LENGTH(capabilities); i++)
        if (random_chance(capabilities[i].percent_relaxed))
            glDisable(capabilities[i].name);
}

static void toggle_capability(void) {
    int i = random_below(LENGTH(capabilities));
    (random_chance(capabilities[i].percent_enabled) ? glEnable : glDisable)(capabilities[i].name);
}

static void toggle_blending_of_one_buffer(void) {
    int buffer = random_below(COLOR_ATTACHMENT_COUNT);
    (random_chance(60) ? glEnablei : glDisablei)(GL_BLEND, buffer);
}

static void set_blend_factors(void) {
    GLenum factors[4];
    for (int i = 0; i < 4; i += 2) {
        factors[i] = ONE_OF(GL_ONE, GL_SRC_ALPHA, GL_ONE_MINUS_DST_COLOR, GL_CONSTANT_COLOR,
                            GL_ONE_MINUS_CONSTANT_ALPHA, GL_SRC_COLOR);
        factors[i + 1] = ONE_OF(GL_ZERO, GL_ONE_MINUS_SRC_ALPHA, GL_ONE_MINUS_SRC_COLOR,
                                GL_CONSTANT_ALPHA, GL_SRC_ALPHA);
    }
    if (random_chance(30))
        glBlendFunc(factors[0], factors[1]);
    else if (random_chance(50))
        glBlendFuncSeparate(factors[0], factors[1], factors[2], factors[3]);
    else
        glBlendFuncSeparatei(random_below(COLOR_ATTACHMENT_COUNT), factors[0], factors[1],
                             factors[2], factors[3]);
}

static GLenum pick_equation(void) {
    return random_chance(70) ? GL_FUNC_ADD
                             : ONE_OF(GL_FUNC_SUBTRACT, GL_FUNC_REVERSE_SUBTRACT, GL_MIN, GL_MAX);
}

static void set_blend_equation(void) {
    GLenum color = pick_equation(), alpha = pick_equation();
    if (random_chance(60))
        glBlendEquationSeparate(color, alpha);
    else
        glBlendEquationi(random_below(COLOR_ATTACHMENT_COUNT), color);
}

static void set_blend_color(void) {
    float color[4];
    random_floats(color, 4);
    glBlendColor(color[0], color[1], color[2], color[3]);
}

static void set_color_mask(void) {
    bool on[4];
    for (int i = 0; i < 4; i++)
        on[i] = random_chance(80);
    if (random_chance(60))
        glColorMask(on[0], on[1], on[2], on[3]);
    else
        glColorMaski(random_below(COLOR_ATTACHMENT_COUNT), on[0], on[1], on[2], on[3]);
}

static GLenum pick_comparison(void) {
    if (random_chance(5))
        return ONE_OF(GL_NEVER, GL_EQUAL);
    return ONE_OF(GL_LESS, GL_LEQUAL, GL_GREATER, GL_GEQUAL, GL_NOTEQUAL, GL_ALWAYS);
}

static void set_depth_test(void) {
    if (random_chance(60))
        glDepthFunc(pick_comparison());
    else
        glDepthMask(random_chance(60));
}

static void set_depth_mapping(void) {
    float values[2];
    random_floats(values, 2);
    if (random_chance(50))
        glDepthRangef(values[0] / 2, 1 - values[1] / 2);
    else
        glPolygonOffset(values[0] * 8 - 4, values[1] * 2e6f - 1e6f);
}

static GLenum pick_face(void) {
    return ONE_OF(GL_FRONT, GL_BACK, GL_FRONT_AND_BACK);
}

static void set_stencil_test(void) {
    GLenum face = pick_face(), comparison = pick_comparison();
    int reference = random_below(256);
    glStencilFuncSeparate(face, comparison, reference, ONE_OF(0xff, 0x0f, 0x03, 0xf1));
}

static void set_stencil_writes(void) {
    GLenum face = pick_face(), actions[3];
    for (int i = 0; i < 3; i++)
        actions[i] = ONE_OF(GL_KEEP, GL_ZERO, GL_REPLACE, GL_INCR, GL_DECR, GL_INVERT, GL_INCR_WRAP,
                            GL_DECR_WRAP);
    if (random_chance(70))
        glStencilOpSeparate(face, actions[0], actions[1], actions[2]);
    else
        glStencilMaskSeparate(face, random_below(256));
}

static void set_rasterization(void) {
    glCullFace(random_chance(4) ? GL_FRONT_AND_BACK : ONE_OF(GL_FRONT, GL_BACK));
    glFrontFace(ONE_OF(GL_CW, GL_CCW));
    glLineWidth(random_between(1, 4));
}

static struct rectangle pick_large_area(void) {
    struct rectangle area;
    area.x = random_between(-4, 6);
    area.y = random_between(-4, 6);
    area.width = random_between(20, 36);
    area.height = random_between(20, 36);
    return area;
}

static void set_viewport(void) {
    struct rectangle area = pick_large_area();
    glViewport(area.x, area.y, area.width, area.height);
}

static void set_scissor(void) {
    struct rectangle area = pick_large_area();
    glScissor(area.x, area.y, area.width, area.height);
}

static void set_multisampling(void) {
    float coverage = random_float();
    glSampleCoverage(coverage, coverage < 0.4f);
    glSampleMaski(0, random_between(1, 15));
    glMinSampleShading(random_float());
}

static void set_clear_values(void) {
    float color[4];
    random_floats(color, 4);
    glClearColor(color[0], color[1], color[2], color[3]);
    glClearDepthf(0.4f + random_float() * 0.6f);
    glClearStencil(random_below(256));
}

static void set_hint(void) {
    GLenum hint = ONE_OF(GL_GENERATE_MIPMAP_HINT, GL_FRAGMENT_SHADER_DERIVATIVE_HINT);
    glHint(hint, ONE_OF(GL_FASTEST, GL_NICEST, GL_DONT_CARE));
}

const struct operation state_operations[] = {
    OPERATION(70, toggle_capability),
    OPERATION(6, toggle_blending_of_one_buffer),
    OPERATION(12, set_blend_factors),
    OPERATION(6, set_blend_equation),
    OPERATION(8, set_blend_color),
    OPERATION(6, set_color_mask),
    OPERATION(10, set_depth_test),
    OPERATION(8, set_depth_mapping),
    OPERATION(8, set_stencil_test),
    OPERATION(10, set_stencil_writes),
    OPERATION(6, set_rasterization),
    OPERATION(8, set_viewport),
    OPERATION(8, set_scissor),
    OPERATION(5, set_multisampling),
    OPERATION(8, set_clear_values),
    OPERATION(2, set_hint),
    OPERATIONS_END,
};
