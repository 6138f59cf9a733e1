/* Draw 1 slopes from a depth of 0.91 to 0.95 across the left half of a target that has only depth,
 * and leaves the right half cleared. For tests/e2e/test_display_ranges.py. */
#include "../bugs/setup.h"

#define SIDE 64

int main(void) {
    GLuint depth, framebuffer;
    window_open(SIDE, SIDE);
    glUseProgram(program_create("ramp",
                                GLSL
                                "void main() {\n"
                                "    float across = float(gl_VertexID % 2);\n"
                                "    gl_Position = vec4(across - 1.0, gl_VertexID / 2 * 2 - 1,\n"
                                "                       mix(0.82, 0.9, across), 1);\n"
                                "}\n",
                                GLSL "void main() {}\n"));
    glGenTextures(1, &depth);
    glBindTexture(GL_TEXTURE_2D, depth);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_DEPTH_COMPONENT32F, SIDE, SIDE);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, depth, 0);
    glEnable(GL_DEPTH_TEST);
    glClear(GL_DEPTH_BUFFER_BIT);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    window_swap();
    return 0;
}
