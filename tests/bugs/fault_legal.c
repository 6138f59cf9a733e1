/* Correct drawing that looks like a fault. */
#include "fault.h"

static void depth_prepass(void) {
    glEnable(GL_DEPTH_TEST);
    shift(0, 0, -0.5f, 0);
    glColorMask(0, 0, 0, 0);
    draw();
    glColorMask(1, 1, 1, 1);
    glDepthFunc(GL_EQUAL);
    draw();
}

static void shadow_map(void) {
    make_framebuffer(GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT16);
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    draw();
}

static void stencil_only(void) {
    glEnable(GL_STENCIL_TEST);
    glColorMask(0, 0, 0, 0);
    glStencilFunc(GL_NEVER, 1, 0xff);
    glStencilOp(GL_REPLACE, GL_KEEP, GL_KEEP);
    draw();
}

static void reversed_depth(void) {
    glClearDepthf(0);
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_GREATER);
    draw();
    shift(0, 0, -0.5f, 0);
    draw();
}

static void occlusion_query(void) {
    GLuint query;
    glGenQueries(1, &query);
    glColorMask(0, 0, 0, 0);
    glBeginQuery(GL_ANY_SAMPLES_PASSED, query);
    draw();
    glEndQuery(GL_ANY_SAMPLES_PASSED);
}

static void feedback_only(void) {
    glTransformFeedbackVaryings(plain, 1, &(const char *){"place"}, GL_INTERLEAVED_ATTRIBS);
    glLinkProgram(plain);
    glBindBufferBase(GL_TRANSFORM_FEEDBACK_BUFFER, 0, 7);
    glBufferData(GL_TRANSFORM_FEEDBACK_BUFFER, 64, NULL, GL_STREAM_COPY);
    glEnable(GL_RASTERIZER_DISCARD);
    glBeginTransformFeedback(GL_POINTS);
    glDrawArrays(GL_POINTS, 0, 4);
    glEndTransformFeedback();
}

static void sampler_switched_off(void) {
    use_shader(FRAGMENT("uniform sampler2D picture; uniform bool is_textured;",
                        "color = is_textured ? texture(picture, place) : vec4(1);"));
    draw();
}

static void next_level(void) {
    glBindTexture(GL_TEXTURE_2D, 7);
    glTexStorage2D(GL_TEXTURE_2D, 2, GL_RGBA8, SIZE, SIZE);
    glBindFramebuffer(GL_FRAMEBUFFER, 1);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, 7, 0);
    draw();
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, 7, 1);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, 0);
    glUseProgram(textured);
    draw();
}

static void restart_index(void) {
    glEnable(GL_PRIMITIVE_RESTART_FIXED_INDEX);
    glDrawElements(GL_TRIANGLE_STRIP, 5, GL_UNSIGNED_BYTE, (GLubyte[]){0, 1, 2, 255, 3});
}

static void nan_behind(void) {
    use_shader(FRAGMENT("", "color = vec4(sqrt(place.x - 2.0));"));
    glEnable(GL_DEPTH_TEST);
    shift(0, 0, 0.5f, 0);
    draw();
}

static void dark_straight_alpha(void) {
    use_shader(FRAGMENT("", "color = vec4(0, 0, 0.02, place.x);"));
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    draw();
}

/* For tests/e2e/test_state.py: draws 2 to 6. */
static void changing_state(void) {
    GLuint sampler, white = make_white();
    GLuint program = use_shader(FRAGMENT(
        "uniform mat3x2 turn; uniform float weights[3]; uniform bool is_lit; uniform sampler2D "
        "picture; layout(std140) uniform Look { vec4 tint; float glow; };",
        "color = is_lit ? tint * glow : texture(picture, turn * place.xyx) * weights[2];"));
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, 7);
    glBufferData(GL_UNIFORM_BUFFER, 32, (GLfloat[8]){1, 1, 1, 1, 2}, GL_DYNAMIC_DRAW);
    glUniformMatrix3x2fv(uniform("turn"), 1, GL_TRUE, (GLfloat[]){1, 2, 3, 4, 5, 6});
    glUniform1fv(uniform("weights"), 3, (GLfloat[]){1, 2, 3});
    draw();

    glStencilFuncSeparate(GL_BACK, GL_NEVER, 0, 0xff);
    glStencilFuncSeparate(GL_FRONT, GL_LESS, 0, 0xff);
    glColorMaski(1, 0, 0, 0, 0);
    glDepthFunc(GL_LESS);
    glLineWidth(2);

    glBufferSubData(GL_UNIFORM_BUFFER, 16, 4, &(GLfloat){5});
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    draw();

    glColorMask(1, 1, 1, 1);
    glUseProgram(plain);
    glUniform4f(uniform("paint"), 1, 0.25f, 0, 1);
    draw();

    glUseProgram(program);
    glUniformMatrix3x2fv(uniform("turn"), 1, GL_FALSE, (GLfloat[]){1, 2, 3, 4, 5, 6});
    glUniform1fv(uniform("weights[1]"), 2, (GLfloat[]){2, 4});
    glUniform1f(uniform("is_lit"), 0.5f);
    glGenSamplers(1, &sampler);
    glBindSampler(0, sampler);
    draw();

    glDeleteTextures(1, &white);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 9);
    draw();
}

const struct fault legal_cases[] = {FAULT(depth_prepass),
                                    FAULT(shadow_map),
                                    FAULT(stencil_only),
                                    FAULT(reversed_depth),
                                    FAULT(occlusion_query),
                                    FAULT(feedback_only),
                                    FAULT(sampler_switched_off),
                                    FAULT(next_level),
                                    FAULT(restart_index),
                                    FAULT(nan_behind),
                                    FAULT(dark_straight_alpha),
                                    FAULT(changing_state),
                                    {0}};
