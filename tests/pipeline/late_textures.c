/* usage: late_textures FRAMES
 * Each frame samples one texture for each way of filling it, which its label names. */
#include "setup.h"
#include <EGL/egl.h>
#include <GLES2/gl2ext.h>
#include <stdlib.h>
#include <string.h>

#define SIDE 64
#define SIZE ((GLsizeiptr)SIDE * SIDE * 4)
#define UNPACK GL_PIXEL_UNPACK_BUFFER

static int frame;
static unsigned char image[SIZE];
static GLuint pairs[2][2], halves, persistent, packed[2], framebuffer;
static char *persistent_map;

static void upload(GLuint buffer, GLsizeiptr offset) {
    glBindBuffer(UNPACK, buffer);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE,
                    buffer ? (void *)offset : image);
}

static void fill_by_map(GLuint buffer, GLsizeiptr offset) {
    glBindBuffer(UNPACK, buffer);
    memcpy(glMapBufferRange(UNPACK, offset, SIZE, GL_MAP_WRITE_BIT), image, SIZE);
    glUnmapBuffer(UNPACK);
}

static void direct(void) {
    upload(0, 0);
}

static void same_buffer(void) {
    fill_by_map(pairs[0][0], 0);
    upload(pairs[0][0], 0);
}

/* A map that only reads fills nothing. */
static void two_buffers(void) {
    glBindBuffer(UNPACK, pairs[1][frame % 2]);
    glBufferSubData(UNPACK, 0, SIZE, image);
    glBindBuffer(UNPACK, pairs[1][(frame + 1) % 2]);
    glMapBufferRange(UNPACK, 0, SIZE, GL_MAP_READ_BIT);
    glUnmapBuffer(UNPACK);
    upload(pairs[1][(frame + 1) % 2], 0);
}

static void ring_of_three(void) {
    fill_by_map(halves, frame % 3 * SIZE);
    upload(halves, (frame + 1) % 3 * SIZE);
}

static void persistent_halves(void) {
    upload(persistent, (frame + 1) % 2 * SIZE);
}

static void read_back(void) {
    glBindBuffer(GL_PIXEL_PACK_BUFFER, packed[frame % 2]);
    glReadPixels(0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    upload(packed[(frame + 1) % 2], 0);
    glGenerateMipmap(GL_TEXTURE_2D);
}

static void every_fourth(void) {
    if (frame % 4 == 0)
        upload(0, 0);
}

static void drawn(void) {
    GLint texture;
    glGetIntegerv(GL_TEXTURE_BINDING_2D, &texture);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, (GLuint)texture, 0);
    glClear(GL_COLOR_BUFFER_BIT);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}

/* Binds a view of the texture, and not the texture. */
static void viewed(void) {
    static GLuint view;
    GLint texture;
    glGetIntegerv(GL_TEXTURE_BINDING_2D, &texture);
    upload(0, 0);
    if (!view) {
        glGenTextures(1, &view);
        ((PFNGLTEXTUREVIEWOESPROC)eglGetProcAddress("glTextureViewOES"))(
            view, GL_TEXTURE_2D, (GLuint)texture, GL_RGBA8, 0, 1, 0, 1);
        glObjectLabel(GL_TEXTURE, view, -1, "view");
    }
    glBindTexture(GL_TEXTURE_2D, view);
}

static void never(void) {
}

#define WAY(name)                                                                                  \
    { #name, name }
static const struct {
    const char *label;
    void (*fill)(void);
} ways[] = {
    WAY(direct),    WAY(same_buffer),  WAY(two_buffers), WAY(ring_of_three), WAY(persistent_halves),
    WAY(read_back), WAY(every_fourth), WAY(drawn),       WAY(viewed),        WAY(never)};

static GLuint make_buffer(GLsizeiptr size) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(UNPACK, buffer);
    glBufferData(UNPACK, size, NULL, GL_STREAM_DRAW);
    return buffer;
}

static void make_buffers(void) {
    const GLbitfield access =
        GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT_EXT | GL_MAP_COHERENT_BIT_EXT;
    for (int i = 0; i < 2; i++) {
        pairs[0][i] = make_buffer(SIZE);
        pairs[1][i] = make_buffer(SIZE);
        packed[i] = make_buffer(SIZE);
    }
    halves = make_buffer(3 * SIZE);
    glGenBuffers(1, &persistent);
    glBindBuffer(UNPACK, persistent);
    ((PFNGLBUFFERSTORAGEEXTPROC)eglGetProcAddress("glBufferStorageEXT"))(UNPACK, 2 * SIZE, NULL,
                                                                         access);
    persistent_map = glMapBufferRange(UNPACK, 0, 2 * SIZE, access);
}

int main(int argc, char **argv) {
    GLuint textures[COUNT_OF(ways)];
    window_open(SIDE, SIDE);
    glUseProgram(program_create(
        "show", GLSL "void main() { gl_Position = vec4(0, 0, 0, 1); gl_PointSize = 30.0; }",
        GLSL "uniform sampler2D video; out vec4 color;\n"
             "void main() { color = texture(video, vec2(0.5)); }"));
    glGenFramebuffers(1, &framebuffer);
    glGenTextures(COUNT_OF(ways), textures);
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        glBindTexture(GL_TEXTURE_2D, textures[i]);
        glTexStorage2D(GL_TEXTURE_2D, 2, GL_RGBA8, SIDE, SIDE);
        glObjectLabel(GL_TEXTURE, textures[i], -1, ways[i].label);
    }
    make_buffers();
    for (; argc > 1 && frame < strtol(argv[1], NULL, 10); frame++) {
        memset(image, 100 + frame, SIZE);
        for (size_t i = 0; i < COUNT_OF(ways); i++) {
            glBindTexture(GL_TEXTURE_2D, textures[i]);
            ways[i].fill();
            glDrawArrays(GL_POINTS, 0, 1);
        }
        /* After the last call that could read it. */
        memcpy(persistent_map + frame % 2 * SIZE, image, SIZE);
        window_swap();
    }
    return glGetError() != GL_NO_ERROR;
}
