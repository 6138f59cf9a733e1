/* Frames with groups, passes, labels and one error, for tests/e2e/test_navigation.py.
 *
 * usage: two_passes [indirect]
 *
 * Offscreen   0  clears "canvas" to red
 *             1  paints its left half green
 *             2  clears the window to (0, 0, 255 - 20 frame)
 * Scene Größe 3  copies "canvas" to the window's top half, twice
 * Scene       4  paints the window's left half yellow, after a GL error and an upload */
#include "../bugs/setup.h"
#include <stddef.h>

#define FRAME_COUNT 4

static const GLfloat left_half[] = {-1, -1, 0, -1, -1, 1, 0, 1};
static GLuint framebuffer, flat, copy, corners, no_vertices;

static GLuint create_texture(const char *label, GLenum format, GLsizei levels, GLsizei side) {
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, levels, format, side, side);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glObjectLabel(GL_TEXTURE, texture, -1, label);
    return texture;
}

static void create_buffer(GLenum target, const char *label, const void *data, GLsizeiptr size) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, size, data, GL_DYNAMIC_DRAW);
    glObjectLabel(GL_BUFFER, buffer, -1, label);
}

static void set_up(void) {
    flat = program_create(
        "flat", GLSL "layout(location = 0) in vec4 at; void main() { gl_Position = at; }",
        GLSL "uniform vec3 paint; out vec4 color; void main() { color = vec4(paint, 1); }");
    copy = program_create("copy",
                          GLSL
                          "out vec2 at; void main() { at = vec2(gl_VertexID % 2, gl_VertexID / 2);"
                          "gl_Position = vec4(at.x * 2.0 - 1.0, at.y, 0, 1); }",
                          GLSL "in vec2 at; uniform sampler2D source; out vec4 color;"
                               "void main() { color = texture(source, at); }");
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                           create_texture("canvas", GL_RGBA8, 1, 16), 0);
    glGenVertexArrays(1, &no_vertices);
    glGenVertexArrays(1, &corners);
    glBindVertexArray(corners);
    create_buffer(GL_ARRAY_BUFFER, "left half", left_half, sizeof left_half);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, NULL);
    glEnableVertexAttribArray(0);
}

static void clear(GLuint target, GLsizei side, float red, float blue) {
    glBindFramebuffer(GL_FRAMEBUFFER, target);
    glViewport(0, 0, side, side);
    glClearColor(red, 0, blue, 1);
    glClear(GL_COLOR_BUFFER_BIT);
}

static void paint(float red, int is_indirect) {
    glUseProgram(flat);
    glUniform3f(uniform("paint"), red, 1, 0);
    glBindVertexArray(corners);
    if (is_indirect)
        glDrawArraysIndirect(GL_TRIANGLE_STRIP, NULL);
    else
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

static void push(const char *name) {
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, name);
}

int main(int argc, char **argv) {
    (void)argv;
    window_open(32, 32);
    set_up();
    if (argc > 1)
        create_buffer(GL_DRAW_INDIRECT_BUFFER, "command", (GLuint[]){3, 5, 0, 0},
                      4 * sizeof(GLuint));
    for (int frame = 0; frame < FRAME_COUNT; frame++) {
        push("Offscreen");
        clear(framebuffer, 16, 1, 0);
        paint(0, 0);
        glPopDebugGroup();
        clear(0, 32, 0, (float)(255 - 20 * frame) / 255);
        push("Scene");
        push("Größe");
        glUseProgram(copy);
        glBindVertexArray(no_vertices);
        glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, 2);
        glPopDebugGroup();
        glLineWidth(-1);
        glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof left_half, left_half);
        paint(1, argc > 1);
        glPopDebugGroup();
        glActiveTexture(GL_TEXTURE1);
        glDeleteTextures(1, (GLuint[]){create_texture("scratch", GL_RGB565, 4, 8)});
        glActiveTexture(GL_TEXTURE0);
        window_swap();
    }
    return 0;
}
