/* Calls that carry data of each kind, for tests/e2e/test_call_data.py. Vertex N is (N, N + 0.5),
 * and an uploaded texel's red and green are its column and row in the program's memory. */
#include "../bugs/setup.h"
#include <string.h>

#define VERTEX_COUNT 3000
#define SIDE 8

static GLfloat vertices[VERTEX_COUNT][2];

static GLuint add_buffer(GLenum target, GLsizeiptr size, const void *data) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, size, data, GL_DYNAMIC_DRAW);
    return buffer;
}

static void bind_new_texture(GLenum target) {
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(target, texture);
}

static void upload_pictures(void) {
    /* ETC2 blocks of one colour each: (255, 2, 2) and (2, 2, 255). */
    static const GLubyte red[8] = {0xff, 0, 0}, blue[8] = {0, 0, 0xff};
    GLubyte texels[SIDE][SIDE][4];
    for (int i = 0; i < SIDE * SIDE; i++)
        memcpy(texels[i / SIDE][i % SIDE], (GLubyte[]){i % SIDE * 30, i / SIDE * 30, 77, 255}, 4);
    bind_new_texture(GL_TEXTURE_2D_ARRAY);
    glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_RGBA8, SIDE, 2, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 texels);
    bind_new_texture(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_COMPRESSED_RGB8_ETC2, SIDE, SIDE);
    glCompressedTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 4, 4, GL_COMPRESSED_RGB8_ETC2, 8, red);
    glCompressedTexSubImage2D(GL_TEXTURE_2D, 0, 4, 4, 4, 4, GL_COMPRESSED_RGB8_ETC2, 8, blue);
    bind_new_texture(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, SIDE, SIDE);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, SIDE);
    glPixelStorei(GL_UNPACK_SKIP_PIXELS, 2);
    glPixelStorei(GL_UNPACK_SKIP_ROWS, 5);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 3, 2, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    add_buffer(GL_PIXEL_UNPACK_BUFFER, sizeof texels, texels);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 4, 4, 3, 2, GL_RGBA, GL_UNSIGNED_BYTE, (void *)4);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

int main(void) {
    static const GLfloat tint_and_shift[8] = {0.25f, 0.5f, 0.75f, 1, 5, 6, 7, 8};
    GLfloat bones[2][12];
    for (int i = 0; i < VERTEX_COUNT; i++)
        memcpy(vertices[i], (GLfloat[]){(float)i, (float)i + 0.5f}, sizeof *vertices);
    for (int i = 0; i < 24; i++)
        bones[i / 12][i % 12] = (float)i;
    window_open(32, 32);
    glUseProgram(program_create(
        "data",
        GLSL "layout(location = 0) in vec2 corner; uniform mat4x3 bones[2]; out vec4 paint;\n"
             "layout(std140, binding = 0) uniform Look { vec4 unused, tint, shift; };\n"
             "void main() {\n"
             "    gl_Position = vec4(bones[gl_VertexID % 2] * vec4(corner, 0, 1), 1) + shift;\n"
             "    paint = tint;\n"
             "}\n",
        GLSL "in vec4 paint; out vec4 color; void main() { color = paint; }\n"));
    upload_pictures();
    glUniformMatrix4x3fv(uniform("bones"), 2, GL_FALSE, *bones);
    glBindBufferRange(GL_UNIFORM_BUFFER, 0, add_buffer(GL_UNIFORM_BUFFER, 512, (char[512]){0}), 256,
                      48);
    glBufferSubData(GL_UNIFORM_BUFFER, 256 + 16, sizeof tint_and_shift, tint_and_shift);
    glClear(GL_COLOR_BUFFER_BIT);

    glEnableVertexAttribArray(0);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, vertices);
    glDrawElements(GL_TRIANGLES, 3, GL_UNSIGNED_SHORT, (GLushort[]){12, 10, 11});

    add_buffer(GL_ARRAY_BUFFER, sizeof vertices, vertices);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, 0);
    memcpy(glMapBufferRange(GL_ARRAY_BUFFER, 100 * sizeof *vertices, 2 * sizeof *vertices,
                            GL_MAP_WRITE_BIT | GL_MAP_INVALIDATE_RANGE_BIT),
           (GLfloat[]){-1, -2, -3, -4}, 2 * sizeof *vertices);
    glUnmapBuffer(GL_ARRAY_BUFFER);
    glDrawArrays(GL_TRIANGLES, 1500, 6);
    add_buffer(GL_ELEMENT_ARRAY_BUFFER, 6, (GLubyte[]){0, 0, 0, 22, 20, 21});
    glDrawElementsBaseVertex(GL_TRIANGLES, 3, GL_UNSIGNED_BYTE, (void *)3, 2000);
    window_swap();
}
