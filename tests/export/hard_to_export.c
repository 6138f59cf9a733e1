/* Text and numbers that do not go into C as they are, for tests/e2e/test_export.py.
 *
 * usage: hard_to_export UPLOADS [ANYTHING]...
 *
 * Each frame sets a matrix UPLOADS times, then fills the window with (51, 102, 51 * (frame + 1)) if
 * every number has kept its bits, and else with black. The program aborts inside frame 2. */
#include "setup.h"
#include <stdlib.h>
#include <string.h>

#define AWKWARD "*/ /* \"); abort(); // ?\?/ ?\?= %s%n $(shell false) \033[31m \xff\xe2\x80\xae 7\\"

static const char vertex[] =
    GLSL "void main() {\n"
         "    gl_Position = vec4(gl_VertexID % 2 * 4 - 1, gl_VertexID / 2 * 4 - 1, 0, 1);\n}\n";
static const char fragment[] =
    GLSL "precision highp int; /* a comment */\r\n"
         "// " AWKWARD " \n"
         "uniform mat4 place; uniform vec4 odd[2]; uniform float odd_0; uniform ivec2 ends;\n"
         "out vec4 color;\n"
         "void main() {\n"
         "    bool is_kept = floatBitsToUint(odd[0]) == uvec4(0x80000000u, 0xff800000u, 1u, "
         "0x7f7fffffu) &&\n"
         "        floatBitsToUint(odd[1]) == uvec4(0x7fc01234u, 0x3f800001u, 0x4b800000u, "
         "0x501502f9u) &&\n"
         "        floatBitsToUint(odd_0) == 0xffc00001u && ends == ivec2(0x80000000, 0x7fffffff);\n"
         "    color = is_kept ? vec4(0.2, 0.4, place[0][0], 1) : vec4(0, 0, 0, 1);\n"
         "}\n";

static void set_numbers(void) {
    static const GLuint bits[] = {0x80000000, 0xff800000, 1,          0x7f7fffff, 0x7fc01234,
                                  0x3f800001, 0x4b800000, 0x501502f9, 0xffc00001};
    GLfloat odd[COUNT_OF(bits)];
    memcpy(odd, bits, sizeof odd);
    glUniform4fv(uniform("odd[0]"), 1, odd);
    glUniform4fv(uniform("odd[1]"), 1, odd + 4);
    glUniform1f(uniform("odd_0"), odd[8]);
    glUniform2i(uniform("ends"), INT32_MIN, INT32_MAX);
}

static void draw_frame(int frame, long uploads) {
    GLint place = uniform("place");
    GLfloat matrix[16];
    for (long upload = 0; upload < uploads; upload++) {
        for (int i = 0; i < 16; i++)
            matrix[i] = (float)upload / (float)(i + 3);
        glUniformMatrix4fv(place, 1, GL_FALSE, matrix);
    }
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, AWKWARD);
    for (int level = 0; level < 12; level++)
        glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, level % 2 ? "" : "main");
    set_numbers();
    glUniformMatrix4fv(place, 1, GL_FALSE, (const GLfloat[16]){0.2f * (float)(frame + 1)});
    glEnable(GL_TEXTURE_2D);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    for (int level = 0; level <= 12; level++)
        glPopDebugGroup();
}

int main(int argc, char **argv) {
    static const char with_nul[] = "before\0007after";
    window_open(8, 4);
    glUseProgram(program_create(AWKWARD, vertex, fragment));
    glShaderSource(glCreateShader(GL_VERTEX_SHADER), 1, &(const char *){with_nul},
                   &(GLint){sizeof with_nul - 1});
    for (int frame = 0;; frame++) {
        draw_frame(frame, argc > 1 ? strtol(argv[1], NULL, 10) : 0);
        if (frame == 2)
            abort();
        window_swap();
    }
}
