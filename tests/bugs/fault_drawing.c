/* Draws that leave nothing, or the wrong thing. */
#include "fault.h"
#include <EGL/egl.h>
#include <GLES2/gl2ext.h>

static void no_program(void) {
    glUseProgram(0);
    draw();
}

static void no_vertices(void) {
    glDrawArrays(GL_TRIANGLES, 0, 2);
}

static void no_instances(void) {
    glDrawArraysInstanced(GL_TRIANGLES, 0, 3, 0);
}

static void rasterizer_discard(void) {
    glEnable(GL_RASTERIZER_DISCARD);
    draw();
}

static void nan_position(void) {
    shift(NAN, 0, 0, 0);
    draw();
}

static void one_point(void) {
    glBufferSubData(GL_ARRAY_BUFFER, 0, 32, (GLfloat[8]){0});
    draw();
}

static void beyond_far_plane(void) {
    shift(0, 0, 2, 0);
    draw();
}

static void empty_viewport(void) {
    glViewport(0, 0, 0, SIZE);
    draw();
}

static void large_viewport(void) {
    glViewport(0, 0, 4 * SIZE, 4 * SIZE);
    shift(1, 0, 0, 0);
    draw();
}

static void distant_scissor(void) {
    glEnable(GL_SCISSOR_TEST);
    glScissor(SIZE, 0, 8, 8);
    draw();
}

static void both_faces_culled(void) {
    glEnable(GL_CULL_FACE);
    glCullFace(GL_FRONT_AND_BACK);
    draw();
}

static void culled_often(void) {
    glEnable(GL_CULL_FACE);
    glCullFace(GL_FRONT);
    for (int i = 0; i < 3000; i++)
        draw();
}

static void discarded(void) {
    use_shader(FRAGMENT("", "if (place.x < 2.0) discard; color = vec4(1);"));
    draw();
}

#define DISTANCE_SHADER(body)                                                                      \
    "#version 310 es\n#extension GL_EXT_clip_cull_distance : require\n"                            \
    "layout(location = 0) in vec2 corner;\nout vec2 place;\n"                                      \
    "void main() { place = corner; gl_Position = vec4(corner, 0, 1); " body " }\n"

static void clipped(void) {
    glUseProgram(program_create("clipped", DISTANCE_SHADER("gl_ClipDistance[0] = corner.x - 2.0;"),
                                FRAGMENT("", "color = vec4(1);")));
    glEnable(GL_CLIP_DISTANCE0_EXT);
    draw();
}

static void culled_by_distance(void) {
    glUseProgram(program_create("culled", DISTANCE_SHADER("gl_CullDistance[0] = -1.0;"),
                                FRAGMENT("", "color = vec4(1);")));
    draw();
}

static void near_with_depth_from_zero(void) {
    ((PFNGLCLIPCONTROLEXTPROC)eglGetProcAddress("glClipControlEXT"))(GL_LOWER_LEFT_EXT,
                                                                     GL_ZERO_TO_ONE_EXT);
    shift(0, 0, -0.5f, 0);
    draw();
}

/* Only the first 1,024 fragments, which are those of one draw, put out NaN. */
static void use_counting_shader(void) {
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, 9);
    glBufferData(GL_SHADER_STORAGE_BUFFER, sizeof(GLuint), &(GLuint){0}, GL_DYNAMIC_COPY);
    use_shader(FRAGMENT("layout(binding = 0) buffer Tally { uint count; };",
                        "color = vec4(sqrt(float(atomicAdd(count, 1u)) - 1023.5));"));
}

static void nan_while_storing(void) {
    use_counting_shader();
    draw();
    draw();
}

static void culled_while_storing(void) {
    use_counting_shader();
    glEnable(GL_CULL_FACE);
    glCullFace(GL_FRONT_AND_BACK);
    draw();
}

static void no_coverage(void) {
    GLuint target;
    glBindFramebuffer(GL_FRAMEBUFFER, 1);
    glGenRenderbuffers(1, &target);
    glBindRenderbuffer(GL_RENDERBUFFER, target);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, 4, GL_RGBA8, SIZE, SIZE);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, target);
    glEnable(GL_SAMPLE_MASK);
    glSampleMaski(0, 0);
    draw();
}

static void blank_stencil(void) {
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_EQUAL, 1, 0xff);
    draw();
}

static void depth_cleared_to_zero(void) {
    glClearDepthf(0);
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    draw();
}

static void equal_depth(void) {
    glEnable(GL_DEPTH_TEST);
    draw();
}

static void hidden(void) {
    glEnable(GL_DEPTH_TEST);
    shift(0, 0, 0.5f, 0);
    draw();
}

static void all_masked(void) {
    glColorMask(0, 0, 0, 0);
    draw();
}

static void green_masked(void) {
    glColorMask(1, 0, 1, 1);
    draw();
}

static void no_draw_buffer(void) {
    make_framebuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8);
    glDrawBuffers(1, &(GLenum){GL_NONE});
    draw();
}

static void swapped_factors(void) {
    glEnable(GL_BLEND);
    glBlendFunc(GL_ZERO, GL_ONE);
    draw();
}

static void zero_alpha(void) {
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glUniform4f(uniform("paint"), 1, 1, 1, 0);
    draw();
}

static void multiplied_twice(void) {
    use_shader(FRAGMENT("", "color = vec4(1, 0.5, 0, 1) * place.x;"));
    glEnable(GL_BLEND);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    draw();
}

static void never_multiplied(void) {
    glUniform4f(uniform("paint"), 1, 1, 1, 0.5f);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    draw();
}

static void negative_root(void) {
    use_shader(FRAGMENT("", "color = vec4(sqrt(place.x - 0.5));"));
    draw();
}

static void masked_depth_clear(void) {
    glDepthMask(GL_FALSE);
    glClear(GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    shift(0, 0, -0.5f, 0);
    draw();
}

static void masked_color_clear(void) {
    glColorMask(0, 0, 0, 0);
    glClear(GL_COLOR_BUFFER_BIT);
}

static void depth_not_cleared(void) {
    glEnable(GL_DEPTH_TEST);
    window_swap();
    shift(0, 0, -0.5f, 0);
    draw();
}

static void blend_onto_nothing(void) {
    make_framebuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    draw();
}

static void invalidated(void) {
    make_framebuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8);
    draw();
    glInvalidateFramebuffer(GL_FRAMEBUFFER, 1, &(GLenum){GL_COLOR_ATTACHMENT0});
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glUseProgram(textured);
    draw();
}

static void unrenderable_target(void) {
    make_framebuffer(GL_COLOR_ATTACHMENT0, GL_RGB9_E5);
    draw();
}

const struct fault drawing_faults[] = {FAULT(no_program),
                                       FAULT(no_vertices),
                                       FAULT(no_instances),
                                       FAULT(rasterizer_discard),
                                       FAULT(nan_position),
                                       FAULT(one_point),
                                       FAULT(beyond_far_plane),
                                       FAULT(empty_viewport),
                                       FAULT(large_viewport),
                                       FAULT(distant_scissor),
                                       FAULT(both_faces_culled),
                                       FAULT(culled_often),
                                       FAULT(discarded),
                                       FAULT(clipped),
                                       FAULT(culled_by_distance),
                                       FAULT(near_with_depth_from_zero),
                                       FAULT(nan_while_storing),
                                       FAULT(culled_while_storing),
                                       FAULT(no_coverage),
                                       FAULT(blank_stencil),
                                       FAULT(depth_cleared_to_zero),
                                       FAULT(equal_depth),
                                       FAULT(hidden),
                                       FAULT(all_masked),
                                       FAULT(green_masked),
                                       FAULT(no_draw_buffer),
                                       FAULT(swapped_factors),
                                       FAULT(zero_alpha),
                                       FAULT(multiplied_twice),
                                       FAULT(never_multiplied),
                                       FAULT(negative_root),
                                       FAULT(masked_depth_clear),
                                       FAULT(masked_color_clear),
                                       FAULT(depth_not_cleared),
                                       FAULT(blend_onto_nothing),
                                       FAULT(invalidated),
                                       FAULT(unrenderable_target),
                                       {0}};
