#include "harness.h"
#include <stdio.h>

/* Row 0 of a texture goes to the top, as video's does. */
const GLfloat quad_positions[8] = {-1, -1, 1, -1, -1, 1, 1, 1};
const GLfloat quad_coordinates[8] = {0, 1, 1, 1, 0, 0, 1, 0};

const char textured_vertex_shader[] = "attribute vec4 position;\n"
                                      "attribute vec2 extra;\n"
                                      "varying vec2 place;\n"
                                      "void main() { gl_Position = position; place = extra; }\n";

GLuint compile(GLenum stage, const char *source, GLint length) {
    GLuint shader = glCreateShader(stage);
    GLint is_compiled = false;
    glShaderSource(shader, 1, &source, length ? &length : NULL);
    glCompileShader(shader);
    glGetShaderiv(shader, GL_COMPILE_STATUS, &is_compiled);
    if (!is_compiled) {
        char log[1024];
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        fputs(log, stderr);
    }
    require(is_compiled);
    return shader;
}

void link_and_use(GLuint program) {
    GLint is_linked = false;
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
    require(is_linked);
    glUseProgram(program);
}

GLuint make_program(const char *vertex, const char *fragment) {
    GLuint program = glCreateProgram();
    glAttachShader(program, compile(GL_VERTEX_SHADER, vertex, 0));
    glAttachShader(program, compile(GL_FRAGMENT_SHADER, fragment, 0));
    glBindAttribLocation(program, 0, "position");
    glBindAttribLocation(program, 1, "extra");
    link_and_use(program);
    return program;
}

GLuint make_texture_program(GLenum target) {
    char source[512];
    bool is_external = target == GL_TEXTURE_EXTERNAL_OES;
    snprintf(source, sizeof source,
             "%sprecision highp float;\n"
             "uniform %s image;\n"
             "uniform float gain;\n"
             "varying vec2 place;\n"
             "void main() { gl_FragColor = gain * texture2D(image, place); }\n",
             is_external ? "#extension GL_OES_EGL_image_external : require\n" : "",
             is_external ? "samplerExternalOES" : "sampler2D");
    GLuint program = make_program(textured_vertex_shader, source);
    glUniform1f(glGetUniformLocation(program, "gain"), 1);
    return program;
}

GLuint make_texture(GLenum target, GLenum filter) {
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(target, texture);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, (GLint)filter);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, (GLint)filter);
    glTexParameteri(target, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(target, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    return texture;
}

GLuint make_rgba_texture(void) {
    GLuint texture = make_texture(GL_TEXTURE_2D, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, WIDTH, HEIGHT, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    return texture;
}

GLuint make_buffer(GLenum target, size_t size, const void *bytes) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)size, bytes, GL_DYNAMIC_DRAW);
    return buffer;
}

void clear_window(void) {
    glClearColor(0, 0, 0.2f, 1);
    glClear(GL_COLOR_BUFFER_BIT);
}

void choose_tile(int tile) {
    glViewport(tile % 2 * WIDTH, tile < 2 ? HEIGHT : 0, WIDTH, HEIGHT);
}

void draw_tile(int tile) {
    choose_tile(tile);
    glBindBuffer(GL_ARRAY_BUFFER, 0);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, quad_positions);
    glVertexAttribPointer(1, 2, GL_FLOAT, GL_FALSE, 0, quad_coordinates);
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

const struct vertex *triangle(int seed) {
    static struct vertex vertices[3];
    for (int i = 0; i < 3; i++) {
        vertices[i].position[0] = quad_positions[2 * i];
        vertices[i].position[1] = quad_positions[2 * i + 1];
        for (int channel = 0; channel < 4; channel++)
            vertices[i].color[channel] = (GLfloat)picture_value(seed, 0, 0, channel) / 255;
    }
    return vertices;
}

GLuint make_color_program(void) {
    return make_program("attribute vec4 position, extra;\n"
                        "varying vec4 color;\n"
                        "void main() { gl_Position = position; color = extra; }\n",
                        "varying highp vec4 color;\n"
                        "void main() { gl_FragColor = color; }\n");
}

void draw_triangle(GLuint buffer) {
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, sizeof(struct vertex), NULL);
    glVertexAttribPointer(1, 4, GL_FLOAT, GL_FALSE, sizeof(struct vertex),
                          (void *)offsetof(struct vertex, color));
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glBindBuffer(GL_ARRAY_BUFFER, 0);
}
