/* Draws whose pixels and costs are known. Each fills its viewport.
 *
 *   workloads          two small frames, which tests/e2e/test_timing.py lists
 *   workloads heavy    draws 1, 2 and 3 are bound by vertices, fragments and textures; 4 is tiny
 *   workloads others   a clear, then two blits and two dispatches
 *   workloads COUNT    that many tiny draws */
#include "setup.h"
#include <stdlib.h>
#include <string.h>

#define WIDTH 64
#define HEIGHT 48
#define HEAVY_SIDE 512

static const char vertex_source[] = GLSL "out vec2 place;\n"
                                         "void main() {\n"
                                         "    place = vec2(gl_VertexID & 1, gl_VertexID >> 1);\n"
                                         "    gl_Position = vec4(place * 2.0 - 1.0, 0, 1);\n"
                                         "}\n";

#define FRAGMENT(declarations, body)                                                               \
    GLSL "in vec2 place; out vec4 color;\n" declarations "void main() {\n" body "}\n"

static GLuint plain, depth_only, halved, textured, storing, slow, framebuffer;

static void draw(GLuint program, int width, int height, int instances) {
    glUseProgram(program);
    glViewport(0, 0, width, height);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, instances);
}

static void push_group(const char *name) {
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, name);
}

static void make_objects(int texture_side) {
    GLuint texture, depth;
    plain = program_create("plain", vertex_source, FRAGMENT("", "color = vec4(place, 0, 1);\n"));
    depth_only = program_create("depth only", vertex_source, GLSL "void main() {}\n");
    halved = program_create("halved", vertex_source,
                            FRAGMENT("", "if (place.x < 0.5) discard;\ncolor = vec4(1);\n"));
    storing = program_create("storing", vertex_source,
                             FRAGMENT("layout(binding = 0) uniform atomic_uint count;\n",
                                      "if (atomicCounterIncrement(count) >= 8u) discard;\n"
                                      "color = vec4(1);\n"));
    slow = program_create(
        "slow", vertex_source,
        FRAGMENT(
            "",
            "color = place.xyxy;\nfor (int i = 0; i < 100; i++) color = sin(color.yzwx + 1.0);\n"));
    textured = program_create("textured", vertex_source,
                              FRAGMENT("uniform sampler2D image;\n",
                                       "color = vec4(0);\nfor (float i = 1.0; i < 9.0; i++) color "
                                       "+= texture(image, place.yx * 37.3 * i);\n"));
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA16F, texture_side, texture_side);
    glGenRenderbuffers(1, &depth);
    glBindRenderbuffer(GL_RENDERBUFFER, depth);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT16, 32, 16);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, depth);
    glObjectLabel(GL_FRAMEBUFFER, framebuffer, -1, "shadow map");
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    GLuint counters;
    glGenBuffers(1, &counters);
    glBindBufferBase(GL_ATOMIC_COUNTER_BUFFER, 0, counters);
    glBufferData(GL_ATOMIC_COUNTER_BUFFER, 4, &(GLuint){0}, GL_DYNAMIC_DRAW);
}

static void draw_with(GLenum capability, int width, int height) {
    glEnable(capability);
    draw(plain, width, height, 1);
    glDisable(capability);
}

static void draw_small_frame(void) {
    push_group("shadows \"\033[1m\"");
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glClear(GL_DEPTH_BUFFER_BIT);
    draw(depth_only, 40, 4, 1);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glPopDebugGroup();

    push_group("scene");
    glScissor(1, 1, 5, 3);
    glEnable(GL_SCISSOR_TEST);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    glDisable(GL_SCISSOR_TEST);
    push_group("tests");
    draw_with(GL_SCISSOR_TEST, 10, 10);
    glCullFace(GL_FRONT);
    draw_with(GL_CULL_FACE, 10, 10);
    glStencilFunc(GL_NEVER, 0, 0);
    draw_with(GL_STENCIL_TEST, 10, 3);
    glDepthFunc(GL_NEVER);
    draw_with(GL_DEPTH_TEST, 10, 4);
    draw(halved, 20, 10, 1);
    glPopDebugGroup();
    draw(plain, 2, 5, 200);
    draw(plain, WIDTH, HEIGHT, 1);
    draw(textured, 40, 40, 1);
    draw(plain, 1, 1, 1);
    draw(plain, 1, 2, -1);
    draw(plain, 1, 3, 1);
    glPopDebugGroup();
    draw(storing, 2, 2, 1);
}

static void blit_and_dispatch(void) {
    const char *source = GLSL "layout(local_size_x = 1) in;\n"
                              "layout(binding = 0) uniform atomic_uint count;\n"
                              "void main() { atomicCounterIncrement(count); }\n";
    glUseProgram(glCreateShaderProgramv(GL_COMPUTE_SHADER, 1, &source));
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    for (int i = 0; i < 2; i++)
        glBlitFramebuffer(0, 0, 8, 8, 0, 0, 8, 8, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    for (int i = 0; i < 2; i++)
        glDispatchCompute(2, 1, 1);
}

int main(int argc, char **argv) {
    int is_heavy = argc > 1 && strcmp(argv[1], "heavy") == 0;
    window_open(is_heavy ? HEAVY_SIDE : WIDTH, is_heavy ? HEAVY_SIDE : HEIGHT);
    make_objects(is_heavy ? 2048 : 4);
    for (int frame = 0; frame < 2; frame++) {
        if (argc > 1)
            glClear(GL_COLOR_BUFFER_BIT);
        else
            draw_small_frame();
        if (argc > 1 && strcmp(argv[1], "others") == 0)
            blit_and_dispatch();
        if (is_heavy) {
            glEnable(GL_CULL_FACE);
            glCullFace(GL_FRONT_AND_BACK);
            draw(plain, 1, 1, 200000);
            glDisable(GL_CULL_FACE);
            draw(slow, HEAVY_SIDE, HEAVY_SIDE, 1);
            draw(textured, HEAVY_SIDE, HEAVY_SIDE, 1);
            draw(plain, 1, 1, 1);
        }
        for (long i = argc > 1 ? strtol(argv[1], NULL, 10) : 0; i > 0; i--)
            draw(plain, 1 + (int)(i % 16), 4, 1);
        window_swap();
    }
    return 0;
}
