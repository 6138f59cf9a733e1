#include "draw.h"

#include <stdint.h>
#include <stdio.h>

const char quad_vertex_source[] =
    GLSL "layout(location = 0) uniform vec4 box;\n"
         "layout(location = 1) uniform float z;\n"
         "out vec2 uv;\n"
         "void main() {\n"
         "    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1);\n"
         "    gl_Position = vec4((box.xy + uv * box.zw) / 32.0 - 1.0, z, 1.0);\n"
         "}\n";

struct box cell(int index) {
    int row = index / 4 % 4;
    return (struct box){index % 4 * 16 + 1, row * 16 + 1, 14, 14, 0};
}

struct box bar(int frame) {
    return (struct box){frame % 10 * 6 + 2, 0, 6, SIZE, 0};
}

unsigned frame_color(int frame) {
    return ((unsigned)(frame + 1) * 0x5b9d37u & 0xffffff) | 0x202020;
}

const GLubyte *noise(int seed) {
    static _Thread_local GLubyte bytes[SIZE * SIZE * 4];
    uint32_t state = (uint32_t)seed * 2654435761u + 1;
    for (size_t i = 0; i < sizeof bytes; i++) {
        state = state * 1664525u + 1013904223u;
        bytes[i] = state >> 24;
    }
    return bytes;
}

void *at_offset(size_t offset) {
    return (void *)offset;
}

void shader_recompile(GLuint shader, const char *source) {
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
}

GLuint shader_create(GLenum stage, const char *source) {
    GLuint shader = glCreateShader(stage);
    shader_recompile(shader, source);
    GLint compiled;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (!compiled) {
        char log[2048];
        glGetShaderInfoLog(shader, sizeof log, NULL, log);
        fprintf(stderr, "%s\n%s\n", source, log);
    }
    require(compiled, "the shader above to compile");
    return shader;
}

void program_link(GLuint program) {
    glLinkProgram(program);
    GLint linked;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (!linked) {
        char log[2048];
        glGetProgramInfoLog(program, sizeof log, NULL, log);
        fprintf(stderr, "%s\n", log);
    }
    require(linked, "its program to link");
}

void program_attach(GLuint program, GLenum stage, const char *source) {
    glAttachShader(program, shader_create(stage, source));
}

GLuint program_create(const char *vertex_source, const char *fragment_source) {
    GLuint program = glCreateProgram();
    program_attach(program, GL_VERTEX_SHADER, vertex_source);
    program_attach(program, GL_FRAGMENT_SHADER, fragment_source);
    program_link(program);
    glUseProgram(program);
    return program;
}

GLuint quad_program(const char *fragment_source) {
    return program_create(quad_vertex_source, fragment_source);
}

GLuint mesh_program(void) {
    return program_create(GLSL
                          "layout(location = 0) in vec2 position;\n"
                          "layout(location = 1) in vec4 tint;\n"
                          "layout(location = 2) in vec2 offset;\n"
                          "out vec4 shade;\n"
                          "void main() {\n"
                          "    shade = tint;\n"
                          "    gl_PointSize = 3.0;\n"
                          "    gl_Position = vec4((position + offset) / 32.0 - 1.0, 0.0, 1.0);\n"
                          "}\n",
                          GLSL "in vec4 shade;\nout vec4 color;\nvoid main() { color = shade; }\n");
}

void quad_draw(GLuint program, struct box box) {
    glUseProgram(program);
    glUniform4f(0, box.x, box.y, box.width, box.height);
    glUniform1f(1, box.z);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

GLuint buffer_create(GLenum target, size_t size, const void *data) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, size, data, GL_DYNAMIC_DRAW);
    return buffer;
}

GLuint texture_create(GLenum target) {
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(target, texture);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return texture;
}

GLuint noise_texture(int size, int seed) {
    GLuint texture = texture_create(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, size, size, 0, GL_RGBA, GL_UNSIGNED_BYTE, noise(seed));
    return texture;
}

GLuint framebuffer_create(void) {
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    return framebuffer;
}

GLuint attach_texture(GLenum attachment, GLenum format) {
    GLuint texture = texture_create(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 1, format, SIZE, SIZE);
    glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture, 0);
    return texture;
}

GLuint attach_renderbuffer(GLenum attachment, GLenum format, int samples) {
    GLuint renderbuffer;
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    if (samples > 0) {
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, SIZE, SIZE);
    } else {
        glRenderbufferStorage(GL_RENDERBUFFER, format, SIZE, SIZE);
    }
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
    return renderbuffer;
}

void paint(struct box box, unsigned color) {
    static GLuint program;
    static GLint location;
    if (!program) {
        program = quad_program(FRAGMENT("uniform vec3 rgb;", "vec4(rgb / 255.0, 1.0)"));
        location = glGetUniformLocation(program, "rgb");
    }
    glUseProgram(program);
    glUniform3f(location, color >> 16, color >> 8 & 255, color & 255);
    quad_draw(program, box);
}

void show_texture(GLuint texture, struct box box) {
    static GLuint program;
    if (!program) {
        program = quad_program(FRAGMENT("uniform highp sampler2D image;", "texture(image, uv)"));
    }
    glBindTexture(GL_TEXTURE_2D, texture);
    quad_draw(program, box);
}

void show_buffer(GLuint buffer, struct box box) {
    static GLuint program;
    if (!program) {
        program = quad_program(
            FRAGMENT("layout(std140) uniform Palette { uvec4 words[16]; };\n"
                     "vec4 entry(int i) { return unpackUnorm4x8(words[i / 4][i % 4]); }",
                     "entry(int(uv.y * 8.0) * 8 + int(uv.x * 8.0))"));
    }
    glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffer);
    quad_draw(program, box);
}

void show_framebuffer(GLuint framebuffer) {
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    glBlitFramebuffer(0, 0, SIZE, SIZE, 0, 0, SIZE, SIZE, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}
