/* One video frame in the ways that programs upload it, for tests/e2e/test_video.py.
 *
 * Each quarter of the picture has one colour of `quarters`, which are in the order of memory. Draw
 * 0 clears, and the comments in main number the others. Each texture has a label. */
#include "../bugs/setup.h"
#include <string.h>

#define WIDTH 16
#define HEIGHT 12

static const GLubyte quarters[4][3] = {
    {81, 90, 240}, {145, 54, 34}, {41, 240, 110}, {180, 100, 150}};

/* Writes the components that `order` names, at one sample for each square of `step` pixels. */
static GLubyte *put(GLubyte *at, const char *order, int step, int width, int height) {
    for (int y = 0; y < height; y += step) {
        for (int x = 0; x < width; x += step) {
            for (const char *letter = order; *letter; letter++)
                *at++ = quarters[(y >= HEIGHT / 2) * 2 + (x >= WIDTH / 2)]
                                [*letter == 'y' ? 0 : *letter - 'u' + 1];
        }
    }
    return at;
}

static void upload(GLuint unit, const char *label, GLenum format, int width, int height,
                   const GLubyte *data) {
    GLuint texture;
    glGenTextures(1, &texture);
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, texture);
    glObjectLabel(GL_TEXTURE, texture, -1, label);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0,
                 format == GL_RED  ? GL_R8
                 : format == GL_RG ? GL_RG8
                                   : (GLint)format,
                 width, height, 0, format, GL_UNSIGNED_BYTE, data);
}

static void plane(GLuint unit, const char *label, GLenum format, const char *order, int cut) {
    GLubyte data[2 * WIDTH * HEIGHT];
    int step = *order == 'y' ? 1 : 2, width = WIDTH - cut, height = HEIGHT - cut,
        channels = format == GL_RG || format == GL_LUMINANCE_ALPHA ? 2 : 1;
    put(data, order, step, width, height);
    upload(unit, label, format, (width + step - 1) / step * (int)strlen(order) / channels,
           (height + step - 1) / step, data);
}

static void stack(const char *label, const char *first, const char *second) {
    GLubyte data[WIDTH * HEIGHT * 3 / 2], *end = put(data, "y", 1, WIDTH, HEIGHT);
    put(put(end, first, 2, WIDTH, HEIGHT), second, 2, WIDTH, HEIGHT);
    upload(0, label, GL_RED, WIDTH, HEIGHT * 3 / 2, data);
}

static void draw(GLint u_unit, GLint v_unit) {
    glUniform1i(uniform("Utex"), u_unit);
    glUniform1i(uniform("Vtex"), v_unit);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    for (GLenum unit = 0; unit < 4; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        glBindTexture(GL_TEXTURE_2D, 0);
    }
}

int main(void) {
    GLubyte grey[WIDTH * HEIGHT * 4];
    memset(grey, 128, sizeof grey);
    window_open(WIDTH, HEIGHT);
    glUseProgram(program_create(
        "video",
        GLSL "void main() {\n"
             "    gl_Position = vec4(gl_VertexID % 2 * 2 - 1, gl_VertexID / 2 * 2 - 1, 0, 1);\n"
             "}\n",
        GLSL "uniform sampler2D Ytex, Utex, Vtex; layout(binding = 3) uniform sampler2D other;\n"
             "out vec4 color;\n"
             "void main() {\n"
             "    vec2 at = gl_FragCoord.xy / vec2(16, 12);\n"
             "    color = vec4(texture(Ytex, at).r, texture(Utex, at).r, texture(Vtex, at).r,\n"
             "                 texture(other, at).a);\n"
             "}\n"));
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    /* 1: NV12, with a logo and a mask of the picture's size among its planes. */
    plane(0, "nv12 y", GL_RED, "y", 0);
    upload(1, "mask", GL_RED, WIDTH, HEIGHT, grey);
    upload(2, "logo", GL_RGBA, WIDTH / 2, HEIGHT / 2, grey);
    plane(3, "nv12 uv", GL_RG, "uv", 0);
    draw(1, 2);
    /* 2: NV21 in the formats of OpenGL ES 2. */
    plane(0, "nv21 y", GL_LUMINANCE, "y", 0);
    plane(1, "nv21 vu", GL_LUMINANCE_ALPHA, "vu", 0);
    draw(1, 2);
    /* 3: I420 of an odd size. */
    plane(0, "i420 y", GL_LUMINANCE, "y", 1);
    plane(1, "i420 u", GL_LUMINANCE, "u", 1);
    plane(2, "i420 v", GL_LUMINANCE, "v", 1);
    draw(1, 2);
    /* 4: YV12, which the samplers' names tell. */
    plane(0, "yv12 y", GL_RED, "y", 0);
    plane(1, "yv12 v", GL_RED, "v", 0);
    plane(2, "yv12 u", GL_RED, "u", 0);
    draw(2, 1);
    /* 5: U and V in turns along rows of one channel. */
    plane(0, "turns y", GL_RED, "y", 0);
    plane(1, "turns uv", GL_RED, "uv", 0);
    draw(1, 2);
    /* 6: two videos, of which the first is grey. */
    upload(0, "grey y", GL_RED, WIDTH, HEIGHT, grey);
    upload(1, "grey uv", GL_RG, WIDTH / 2, HEIGHT / 2, grey);
    plane(2, "second y", GL_RED, "y", 0);
    plane(3, "second uv", GL_RG, "uv", 0);
    draw(1, 2);
    /* 7 and 8: all planes in one texture. */
    stack("whole nv12", "uv", "");
    draw(1, 2);
    stack("whole i420", "u", "v");
    draw(1, 2);
    window_swap();
}
