/* Draws that each leave a known picture, named with text that must stay text, for
 * tests/e2e/test_report.py.
 *
 * usage: tiles COUNT [SIDE [abort]]
 *
 * Draw 0 clears the window to blue. Draw N paints tile N - 1 of 64 (N % 256, N / 256, 100 frame),
 * counting from the bottom left and starting again. Its one texel is (N / 2, 120, 10, 40). */
#include "../bugs/setup.h"
#include <stdio.h>
#include <stdlib.h>

#define FRAME_COUNT 2
#define ACROSS 8
#define AWKWARD                                                                                    \
    "</script><img src=x onerror=hit=1><!--<script> \"'*/ ``` | [a](b) @me \033[31m RECORDS"

static void set_up(void) {
    GLuint texture;
    glUseProgram(program_create(
        AWKWARD,
        GLSL "void main() {\n"
             "    gl_Position = vec4(gl_VertexID % 2 * 2 - 1, gl_VertexID / 2 * 2 - 1, 0, 1);\n"
             "}\n",
        GLSL "// " AWKWARD "\n"
             "uniform vec3 paint; uniform sampler2D swatch; out vec4 color;\n"
             "void main() { color = vec4(paint / 255.0, texture(swatch, vec2(0.5)).a); }\n"));
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    /* It lacks the mipmaps that its filter wants, which is a finding with its label in it. */
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 2, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, (GLubyte[16]){0});
    glObjectLabel(GL_TEXTURE, texture, -1, AWKWARD);
    glClearColor(0, 0, 1, 1);
}

static void draw_tile(int frame, int draw, int side) {
    int tile = (draw - 1) % (ACROSS * ACROSS), row = tile / ACROSS, green = draw / 256;
    if (draw == 1 || draw % 2 == 0)
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                        (GLubyte[]){(GLubyte)(draw / 2), 120, 10, 40});
    glViewport(tile % ACROSS * side, row * side, side, side);
    glUniform3f(uniform("paint"), (float)(draw % 256), (float)green, (float)(100 * frame));
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

int main(int argc, char **argv) {
    int count = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 1,
        side = argc > 2 ? (int)strtol(argv[2], NULL, 10) : 32;
    puts("It printed " AWKWARD);
    fflush(stdout);
    window_open(side, side);
    set_up();
    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        glClear(GL_COLOR_BUFFER_BIT);
        glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, AWKWARD);
        for (int draw = 1; draw <= count; draw++)
            draw_tile(frame, draw, side / ACROSS);
        glPopDebugGroup();
        if (argc > 3 && frame == FRAME_COUNT - 1)
            abort();
        window_swap();
    }
    return 0;
}
