/* Five frames whose every value is known. Each has three draws:
 *   0  clears a framebuffer: colour in a renderbuffer, and depth
 *   1  clears the window
 *   2  covers the window's left half with a tinted 2x2 texture
 * With text=awkward, the shader holds Shift-JIS and EUC-KR and labels hold control characters. */
#include "paint.h"
#include "setting.h"
#include "target.h"
#include <locale.h>
#include <stdio.h>

#define AWKWARD_LABEL "a\x1b[2Jb\a\r\n\xc2\x9b\x9b\x7fz"

static const char *label(const char *plain) {
    return setting_is("text", "awkward") ? AWKWARD_LABEL : plain;
}

static void attach_shader(GLuint program, GLenum stage, const char *body) {
    const char *comment = setting_is("text", "awkward")
                              ? "// \x93\xfa\x96\x7b\x8c\xea \xc7\xd1\xb1\xdb \x1b[2J\n"
                              : "";
    const char *parts[] = {"#version 300 es\n", comment, body};
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 3, parts, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

static GLuint make_program(void) {
    GLuint program = glCreateProgram();
    GLint is_linked;
    attach_shader(program, GL_VERTEX_SHADER,
                  "layout(location = 0) in vec2 position;\nout vec2 place;\n"
                  "void main() {\n    place = position * vec2(1, 0.5) + vec2(1, 0.5);\n"
                  "    gl_Position = vec4(position, 0, 1);\n}\n");
    attach_shader(program, GL_FRAGMENT_SHADER,
                  "precision highp float;\nuniform sampler2D tiles;\nuniform vec4 tint;\n"
                  "in vec2 place;\nout vec4 color;\n"
                  "void main() { color = texture(tiles, place) * tint; }\n");
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
    require(is_linked, "glLinkProgram");
    glObjectLabel(GL_PROGRAM, program, -1, label("tinted"));
    return program;
}

static void make_textures(void) {
    static const GLubyte tiles[] = {255, 0, 0,   255, 0,   255, 0,   255,
                                    0,   0, 255, 255, 255, 255, 255, 128};
    static const GLubyte small[] = {10, 20, 30, 40}, unused[] = {1, 2, 3, 4};
    glActiveTexture(GL_TEXTURE2);
    glBindTexture(GL_TEXTURE_2D, 9);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, unused);
    glBindTexture(GL_TEXTURE_2D, 5);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 2, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, tiles);
    glTexImage2D(GL_TEXTURE_2D, 1, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, small);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glObjectLabel(GL_TEXTURE, 5, -1, label("tiles"));
}

static void make_vertices(void) {
    static const GLfloat corners[] = {-1, -1, 0, -1, -1, 1, 0, 1, 0.1f, 2.5f};
    glBindBuffer(GL_ARRAY_BUFFER, 7);
    glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    glObjectLabel(GL_BUFFER, 7, -1, label("corners"));
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 8, NULL);
    glEnableVertexAttribArray(0);
}

static void attach_renderbuffer(GLuint name, GLenum format, GLenum attachment) {
    glBindRenderbuffer(GL_RENDERBUFFER, name);
    glRenderbufferStorage(GL_RENDERBUFFER, format, 4, 2);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, name);
}

static void draw_frame(int frame, GLint tint) {
    glBindFramebuffer(GL_FRAMEBUFFER, 4);
    glClearColor(0.2f, 0.4f, 0.6f, 0.8f);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    paint_background(frame);
    glPushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 1, -1, label("left half"));
    glUniform4f(tint, 1, 1, 0.2f, (float)frame + 0.5f);
    glEnable(GL_CULL_FACE);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glDisable(GL_CULL_FACE);
    glPopDebugGroup();
    glEnable(GL_TEXTURE_2D);
    require(glGetError() == GL_INVALID_ENUM, "raising an error");
}

int main(int argc, char **argv) {
    (void)argc;
    settings_init(argv);
    setlocale(LC_ALL, "");
    printf("%.1f\n", 0.5);
    load_api();
    struct target target = target_open();
    GLuint program = make_program();
    make_textures();
    make_vertices();
    glBindFramebuffer(GL_FRAMEBUFFER, 4);
    attach_renderbuffer(2, GL_RGBA8, GL_COLOR_ATTACHMENT0);
    attach_renderbuffer(3, GL_DEPTH_COMPONENT32F, GL_DEPTH_ATTACHMENT);
    glClearDepthf(0.25f);
    glUseProgram(program);
    glUniform1i(glGetUniformLocation(program, "tiles"), 2);
    GLint tint = glGetUniformLocation(program, "tint");
    for (int frame = 0; frame < 5; frame++) {
        draw_frame(frame, tint);
        eglSwapBuffers(target.display, target.surface);
    }
    target_close(&target);
    return 0;
}
