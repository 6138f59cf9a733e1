/* Draws a small table, deletes it, and gives its name to a depth camera's picture, which is sent a
 * row at a time. The picture is near on the left and far on the right, with no reading in its first
 * pixel. */
#include "setup.h"
#include <stdint.h>

enum {
    WIDTH = 64,
    HEIGHT = 32,
    NAME = 7
};

static const char vertex_source[] =
    "#version 300 es\n"
    "void main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 1.; }";
static const char fragment_source[] =
    "#version 300 es\n"
    "uniform highp usampler2D depth; out highp vec4 color;\n"
    "void main() { color = vec4(texelFetch(depth, ivec2(0), 0)); }";

static void begin_texture(int width, int height) {
    glDeleteTextures(1, &(GLuint){NAME});
    glBindTexture(GL_TEXTURE_2D, NAME);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_R16UI, width, height);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

int main(void) {
    uint16_t row[WIDTH] = {1, 2, 3, 4};
    window_open(4, 4);
    glUseProgram(program_create("depth", vertex_source, fragment_source));
    begin_texture(2, 2);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 2, 2, GL_RED_INTEGER, GL_UNSIGNED_SHORT, row);
    glDrawArrays(GL_POINTS, 0, 1);
    begin_texture(WIDTH, HEIGHT);
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++)
            row[x] = (uint16_t)(500 + 16 * x + y);
        row[0] = y ? row[0] : UINT16_MAX;
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, y, WIDTH, 1, GL_RED_INTEGER, GL_UNSIGNED_SHORT, row);
    }
    glDrawArrays(GL_POINTS, 0, 1);
    window_swap();
    return glGetError() != GL_NO_ERROR;
}
