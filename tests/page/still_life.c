/* A small HDR scene with known values, for tests/e2e/test_page.py. The window is 160 by 136.
 *
 * Draws 0 to 3 go to a half-float colour, an integer colour that holds (1000 x - 7, y from the
 * bottom), depth and stencil. Blue is the "lidar" texture's 1234.5, and the stencil starts at 77.
 *
 *   0  clears colour and depth
 *   1  "floor", everywhere
 *   2  "pedestal", 40 a side at the bottom right: red 1.033, depth 0.5028, stencil 5
 *   3  "Statué", 8 a side at the top, 8 further right in each frame
 *   4  copies the scene to the window
 *   5  "badge", 3 by 2 at 21, 33 of the window, in the red that planted_driver.c changes */
#include "../bugs/setup.h"
#include <stdio.h>

#define WIDTH 160
#define HEIGHT 136
#define FRAME_COUNT 4
#define COMMENT_LINES 250
#define CORNER "vec2(gl_VertexID % 2 * 2 - 1, gl_VertexID / 2 * 2 - 1)"

/* Its fragment shader has many lines, and one that is long. */
static GLuint create_surface(void) {
    static char text[16384] = GLSL;
    int at = sizeof GLSL - 1;
    for (int i = 0; i < COMMENT_LINES; i++)
        at += snprintf(text + at, sizeof text - (size_t)at, "// remark %d\n", i);
    snprintf(text + at, sizeof text - (size_t)at,
             "uniform vec4 paint; uniform highp sampler2D lidar; layout(location = 0) out vec4 "
             "color; layout(location = 1) out highp ivec2 place; // the end of a long line\n"
             "void main() {\n"
             "    color = vec4(paint.rg, texelFetch(lidar, ivec2(1), 0).r, paint.a);\n"
             "    place = ivec2(int(gl_FragCoord.x) * 1000 - 7, gl_FragCoord.y);\n"
             "}\n");
    return program_create("surface",
                          GLSL "uniform mat4 turn; uniform mat3x2 skews[2]; uniform float depth;\n"
                               "void main() {\n"
                               "    gl_Position = vec4(" CORNER ", depth * 2.0 - 1.0, 1);\n"
                               "    if (gl_VertexID > 9)\n"
                               "        gl_Position = turn * vec4(skews[0][2], skews[1][2]);\n"
                               "}\n",
                          text);
}

static GLuint create_texture(const char *label, GLenum format) {
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, format, WIDTH, HEIGHT);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glObjectLabel(GL_TEXTURE, texture, -1, label);
    return texture;
}

static GLuint create_lidar(void) {
    static GLfloat distances[WIDTH * HEIGHT];
    GLuint texture = create_texture("lidar ranges", GL_R32F);
    for (size_t i = 0; i < COUNT_OF(distances); i++)
        distances[i] = 1234.5f;
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, WIDTH, HEIGHT, GL_RED, GL_FLOAT, distances);
    return texture;
}

static GLuint attach(GLenum point, const char *label, GLenum format) {
    GLuint texture = create_texture(label, format);
    glFramebufferTexture2D(GL_FRAMEBUFFER, point, GL_TEXTURE_2D, texture, 0);
    return texture;
}

static void draw_shape(const char *label, const GLint box[4], float red, float depth) {
    GLuint shape;
    glGenVertexArrays(1, &shape);
    glBindVertexArray(shape);
    glObjectLabel(GL_VERTEX_ARRAY, shape, -1, label);
    glViewport(box[0], box[1], box[2], box[3]);
    glUniform4f(uniform("paint"), red, 0.25f, 0, 0.75f);
    glUniform1f(uniform("depth"), depth);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

static void draw_scene(int frame) {
    static const GLenum colors[] = {GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1};
    glDrawBuffers(1, colors);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glDrawBuffers(2, colors);
    glEnable(GL_DEPTH_TEST);
    draw_shape("floor", (GLint[]){0, 0, WIDTH, HEIGHT}, 0.5f, 0.75f);
    glEnable(GL_STENCIL_TEST);
    draw_shape("pedestal", (GLint[]){WIDTH - 40, 0, 40, 40}, 1.033203125f, 0.5028f);
    glDisable(GL_STENCIL_TEST);
    draw_shape("Statué", (GLint[]){8 * frame, HEIGHT - 8, 8, 8}, 0.125f, 0.25f);
    glDisable(GL_DEPTH_TEST);
}

int main(void) {
    GLuint framebuffer;
    GLfloat turn[16];
    window_open(WIDTH, HEIGHT);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    GLuint scene = attach(GL_COLOR_ATTACHMENT0, "scene", GL_RGBA16F), lidar = create_lidar(),
           surface = create_surface(),
           copy =
               program_create("copy", GLSL "void main() { gl_Position = vec4(" CORNER ", 0, 1); }",
                              GLSL "uniform sampler2D scene; out vec4 color;\n"
                                   "void main() {\n"
                                   "    color = texelFetch(scene, ivec2(gl_FragCoord.xy), 0);\n"
                                   "}\n");
    attach(GL_COLOR_ATTACHMENT1, "places", GL_RG32I);
    attach(GL_DEPTH_STENCIL_ATTACHMENT, "distances", GL_DEPTH32F_STENCIL8);
    glClearBufferfi(GL_DEPTH_STENCIL, 0, 1, 77);
    glStencilFunc(GL_ALWAYS, 5, 255);
    glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
    glUseProgram(surface);
    for (int i = 0; i < 16; i++)
        turn[i] = i == 15 ? 2.778e-9f : -1.23456e-6f * (float)(i + 1);
    glUniformMatrix4fv(uniform("turn"), 1, GL_FALSE, turn);
    glUniformMatrix3x2fv(uniform("skews"), 2, GL_FALSE,
                         (GLfloat[]){1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12});
    glBindTexture(GL_TEXTURE_2D, lidar);
    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        draw_scene(frame);
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        glUseProgram(copy);
        glBindTexture(GL_TEXTURE_2D, scene);
        glBindVertexArray(0);
        glViewport(0, 0, WIDTH, HEIGHT);
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
        glUseProgram(surface);
        glBindTexture(GL_TEXTURE_2D, lidar);
        draw_shape("badge", (GLint[]){21, HEIGHT - 35, 3, 2}, 100 / 255.0f, 0);
        window_swap();
    }
    return 0;
}
