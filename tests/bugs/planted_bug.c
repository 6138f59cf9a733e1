/* Three 320x240 frames of a house, with one bug planted.
 *
 * usage: planted_bug NAME
 *
 *   draw  shows    at pixel  is spoiled by
 *   0     (clear)
 *   1     sky      20,20
 *   2     ground   20,220    missing_mipmaps
 *   3     wall     90,130    stride
 *   4     roof     128,80    wrong_winding
 *   5     door     110,165   depth_function
 *   6     window   152,132   scissor
 *   7     chimney  160,55    color_mask
 *   8     sign     216,150   unbound_sampler
 *   9     sun      272,36    nan_uniform
 *   10    cloud    64,42     premultiplied_alpha
 *   11    pond     256,210   slow_shader
 *
 * NAME "none" is the correct program. Pixels count from the top left. */
#include "setup.h"
#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

#define WIDTH 320
#define HEIGHT 240
#define SIDE 16

static const char *const bugs[] = {
    "none",   "missing_mipmaps", "wrong_winding", "depth_function",      "scissor",    "color_mask",
    "stride", "unbound_sampler", "nan_uniform",   "premultiplied_alpha", "slow_shader"};
static const char *planted;
static GLuint plain, textured, signboard, sunlight, water;
static GLuint grass, wood, letters, cloud;
static GLuint square, triangle, wall;

static bool has(const char *bug) {
    return !strcmp(planted, bug);
}

static const char vertex_source[] =
    GLSL "layout(location = 0) in vec2 corner;\n"
         "layout(location = 1) in vec3 shade;\n"
         "uniform vec4 box;\n"
         "uniform float depth;\n"
         "out vec2 place;\n"
         "out vec3 light;\n"
         "void main() {\n"
         "    place = corner;\n"
         "    light = shade;\n"
         "    gl_Position = vec4(mix(box.xy, box.zw, corner), depth, 1);\n"
         "}\n";

#define FRAGMENT GLSL "in vec2 place;\nin vec3 light;\nout vec4 color;\n"

static void make_programs(void) {
    plain = program_create("plain", vertex_source,
                           FRAGMENT "uniform vec3 paint;\n"
                                    "void main() {\n"
                                    "    color = vec4(paint * light, 1);\n"
                                    "}\n");
    textured = program_create("textured", vertex_source,
                              FRAGMENT "uniform sampler2D picture;\n"
                                       "void main() {\n"
                                       "    color = texture(picture, place);\n"
                                       "}\n");
    signboard = program_create("signboard", vertex_source,
                               FRAGMENT "uniform sampler2D board;\n"
                                        "uniform sampler2D writing;\n"
                                        "void main() {\n"
                                        "    vec3 ink = texture(writing, place).rgb;\n"
                                        "    color = vec4(texture(board, place).rgb * ink, 1);\n"
                                        "}\n");
    sunlight = program_create("sunlight", vertex_source,
                              FRAGMENT "uniform float brightness;\n"
                                       "void main() {\n"
                                       "    float radius = length(place * 2.0 - 1.0);\n"
                                       "    if (radius > 1.0)\n"
                                       "        discard;\n"
                                       "    color = vec4(vec3(1, 0.8, 0.2) * brightness, 1);\n"
                                       "}\n");
    water = program_create("water", vertex_source,
                           FRAGMENT "uniform int waves;\n"
                                    "void main() {\n"
                                    "    float height = 0.0;\n"
                                    "    for (int i = 1; i <= waves; i++)\n"
                                    "        height += sin(place.x * 9.0 * float(i)) / float(i);\n"
                                    "    color = vec4(0.1, 0.4 + 0.05 * height, 0.8, 1);\n"
                                    "}\n");
}

/* A chequerboard, or with no second colour a disc that fades out. */
static GLuint make_texture(const char *label, const GLubyte *first, const GLubyte *second) {
    GLubyte texels[SIDE][SIDE][4];
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            float radius = hypotf((float)x - 7.5f, (float)y - 7.5f) / 7.5f;
            float alpha = second ? 1 : fminf(1, fmaxf(0, 2 - 2 * radius));
            const GLubyte *color = second && (x / 4 + y / 4) % 2 ? second : first;
            float scale = has("premultiplied_alpha") ? 1 : alpha;
            for (int i = 0; i < 3; i++)
                texels[y][x][i] = (GLubyte)((float)color[i] * scale);
            texels[y][x][3] = (GLubyte)(255 * alpha);
        }
    }
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glObjectLabel(GL_TEXTURE, texture, -1, label);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, SIDE, SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    if (!has("missing_mipmaps") || strcmp(label, "grass") != 0)
        glGenerateMipmap(GL_TEXTURE_2D);
    return texture;
}

struct vertex {
    GLfloat corner[2], shade[3];
};

static GLuint make_mesh(const char *label, const struct vertex *vertices, size_t size) {
    GLuint array, buffer;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glObjectLabel(GL_VERTEX_ARRAY, array, -1, label);
    glGenBuffers(1, &buffer);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glObjectLabel(GL_BUFFER, buffer, -1, label);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)size, vertices, GL_STATIC_DRAW);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, sizeof *vertices, NULL);
    glVertexAttribPointer(1, 3, GL_FLOAT, GL_FALSE, sizeof *vertices,
                          (void *)offsetof(struct vertex, shade));
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
    return array;
}

static void make_scene(void) {
    static const struct vertex corners[] = {
        {{0, 0}, {1, 1, 1}}, {{1, 0}, {1, 1, 1}}, {{0, 1}, {.8f, .8f, 1}}, {{1, 1}, {.8f, .8f, 1}}};
    static const struct vertex gable[] = {
        {{0, 0}, {1, 1, 1}}, {{1, 0}, {1, 1, 1}}, {{.5f, 1}, {1, 1, 1}}};
    make_programs();
    grass = make_texture("grass", (GLubyte[]){60, 160, 60}, (GLubyte[]){40, 130, 50});
    wood = make_texture("wood", (GLubyte[]){220, 170, 100}, (GLubyte[]){210, 160, 90});
    letters = make_texture("letters", (GLubyte[]){255, 255, 255}, (GLubyte[]){90, 60, 60});
    cloud = make_texture("cloud", (GLubyte[]){240, 240, 240}, NULL);
    square = make_mesh("square", corners, sizeof corners);
    triangle = make_mesh("triangle", gable, sizeof gable);
    wall = make_mesh("wall", corners, sizeof corners);
    glUseProgram(signboard);
    glUniform1i(uniform("writing"), 1);
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_CULL_FACE);
    glClearColor(0, 0, 0, 1);
}

/* Draws the current mesh into a box given in pixels from the top left. */
static void draw_at(float left, float top, float right, float bottom, float depth, int count) {
    glUniform4f(uniform("box"), 2 * left / WIDTH - 1, 1 - 2 * bottom / HEIGHT,
                2 * right / WIDTH - 1, 1 - 2 * top / HEIGHT);
    glUniform1f(uniform("depth"), depth);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, count);
}

static void push(const char *group) {
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, group);
}

static void draw_land(void) {
    push("land");
    glUseProgram(plain);
    glUniform3f(uniform("paint"), 0.5f, 0.7f, 1);
    draw_at(0, 0, WIDTH, 170, 0.9f, 4);
    glUseProgram(textured);
    glBindTexture(GL_TEXTURE_2D, grass);
    draw_at(0, 170, WIDTH, HEIGHT, 0.9f, 4);
    glPopDebugGroup();
}

static void draw_house(void) {
    push("house");
    glUseProgram(plain);
    glBindVertexArray(wall);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, has("stride") ? 0 : sizeof(struct vertex),
                          NULL);
    glUniform3f(uniform("paint"), 1, 0.9f, 0.7f);
    draw_at(80, 104, 176, 190, 0.5f, 4);

    glBindVertexArray(triangle);
    glUniform3f(uniform("paint"), 0.8f, 0.2f, 0.2f);
    glFrontFace(has("wrong_winding") ? GL_CW : GL_CCW);
    draw_at(68, 50, 188, 104, 0.4f, 3);
    glFrontFace(GL_CCW);

    glBindVertexArray(square);
    glUniform3f(uniform("paint"), 0.4f, 0.2f, 0.1f);
    glDepthFunc(has("depth_function") ? GL_GREATER : GL_LEQUAL);
    draw_at(98, 140, 122, 190, 0.3f, 4);
    glDepthFunc(GL_LESS);

    /* The bug counts the box's rows from the top. */
    glUniform3f(uniform("paint"), 0.2f, 0.6f, 0.8f);
    glEnable(GL_SCISSOR_TEST);
    glScissor(140, has("scissor") ? 122 : HEIGHT - 144, 24, 22);
    draw_at(138, 120, 166, 146, 0.3f, 4);
    glDisable(GL_SCISSOR_TEST);

    glUniform3f(uniform("paint"), 0.4f, 0.4f, 0.4f);
    GLboolean is_shown = !has("color_mask");
    glColorMask(is_shown, is_shown, is_shown, is_shown);
    draw_at(152, 46, 168, 90, 0.6f, 4);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glPopDebugGroup();
}

static void draw_details(void) {
    push("details");
    glUseProgram(signboard);
    glActiveTexture(GL_TEXTURE1);
    glBindTexture(GL_TEXTURE_2D, has("unbound_sampler") ? 0 : letters);
    glActiveTexture(GL_TEXTURE0);
    glBindTexture(GL_TEXTURE_2D, wood);
    draw_at(196, 136, 236, 176, 0.3f, 4);

    glUseProgram(sunlight);
    glUniform1f(uniform("brightness"), has("nan_uniform") ? NAN : 1);
    draw_at(248, 12, 296, 60, 0.8f, 4);

    glUseProgram(textured);
    glBindTexture(GL_TEXTURE_2D, cloud);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    draw_at(28, 24, 100, 60, 0.7f, 4);
    glDisable(GL_BLEND);

    glUseProgram(water);
    glUniform1i(uniform("waves"), has("slow_shader") ? 4000 : 3);
    draw_at(212, 194, 300, 228, 0.3f, 4);
    glPopDebugGroup();
}

int main(int argc, char **argv) {
    for (size_t i = 0; argc == 2 && i < COUNT_OF(bugs); i++)
        planted = strcmp(argv[1], bugs[i]) ? planted : bugs[i];
    if (!planted) {
        fputs("usage: planted_bug NAME, where NAME is one of:\n", stderr);
        for (size_t i = 0; i < COUNT_OF(bugs); i++)
            fprintf(stderr, "  %s\n", bugs[i]);
        return 2;
    }
    window_open(WIDTH, HEIGHT);
    make_scene();
    for (int frame = 0; frame < 3; frame++) {
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
        glBindVertexArray(square);
        draw_land();
        draw_house();
        draw_details();
        window_swap();
    }
    return 0;
}
