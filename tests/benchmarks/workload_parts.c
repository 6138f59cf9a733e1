#include "workload_parts.h"
#include "../programs/setting.h"
#include <stdlib.h>

static GLint drift;

static void attach(GLuint program, GLenum stage, const char *source) {
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

GLuint use_shaders(const char *vertex, const char *fragment) {
    GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, vertex);
    attach(program, GL_FRAGMENT_SHADER, fragment);
    glLinkProgram(program);
    glUseProgram(program);
    require(!glGetError(), "linking");
    return program;
}

GLuint use_filling_shaders(const char *fragment) {
    static const char vertex[] = SHADER(uniform float drift; out vec2 place; void main() {
        vec2 corner = vec2(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1);
        place = corner * 0.5 + 0.5 + drift;
        gl_Position = vec4(corner, 0, 1);
    });
    static const char plain[] = SHADER(uniform sampler2D picture; in vec2 place; out vec4 color;
                                       void main() { color = texture(picture, place); });
    GLuint program = use_shaders(vertex, fragment ? fragment : plain);
    drift = glGetUniformLocation(program, "drift");
    return program;
}

void fill_viewport(int frame) {
    glUniform1f(drift, (float)frame / 128);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

GLuint add_texture(GLenum format, int width, int height) {
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexStorage2D(GL_TEXTURE_2D, 1, format, width, height);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return texture;
}

GLuint add_random_texture(int side) {
    GLuint texture = add_texture(GL_RGBA8, side, side);
    uint8_t *texels = random_bytes((size_t)side * (size_t)side * 4);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, side, side, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    free(texels);
    return texture;
}

GLuint add_buffer(GLenum target, size_t size, const void *data) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)size, data, GL_STREAM_DRAW);
    return buffer;
}

uint8_t *allocate(size_t size) {
    uint8_t *memory = calloc(size, 1);
    require(memory, "calloc");
    return memory;
}

uint8_t *random_bytes(size_t size) {
    static uint64_t state = 1;
    uint8_t *bytes = allocate(size + sizeof state);
    for (size_t at = 0; at < size; at += sizeof state) {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        *(uint64_t *)(bytes + at) = state;
    }
    return bytes;
}

uint8_t *photograph(int width, int height, int channels) {
    uint8_t *pixels = random_bytes((size_t)width * (size_t)height * (size_t)channels), *at = pixels;
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            uint8_t shade = (uint8_t)(x * 120 / width + y * 110 / height);
            for (int channel = 0; channel < channels; channel++, at++)
                *at = channel == 3 ? UINT8_MAX : shade + (*at & 7);
        }
    }
    return pixels;
}
