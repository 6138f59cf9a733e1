/* Shows secret pictures that reach GL by every ordinary way, and a logo that is no secret.
 *
 * A secret pixel is (noise, noise, 0xe7, 0x5e), and one of the logo is (noise, noise, 0x10, 0x60).
 * The window shows each picture unchanged, in a column of its own; the logo's is the last. */
#include "setup.h"
#include <stdint.h>
#include <stdio.h>

#define SECRET 0x5ee70000u
#define LOGO 0x60100000u
#define COLUMN 32
#define MAX_PIXELS (160 * 120)

/* Each has a height of its own, so that none is found only by its likeness to another. */
enum way {
    UPLOAD,
    SMALL_UPLOAD,
    PIXEL_BUFFER,
    MAPPED_BUFFER,
    COPIED_BUFFER,
    STORAGE_BUFFER,
    DRAWN_EARLIER,
    STILL,
    SPARE, /* the other of a pair with UPLOAD's texture, filled before the captured frames */
    LOGO_TEXTURE,
    WAY_COUNT
};

static const int sizes[WAY_COUNT][2] = {{32, 20}, {4, 4},   {32, 21},   {32, 22}, {32, 23},
                                        {32, 24}, {32, 25}, {160, 120}, {32, 20}, {32, 26}};
static const char vertex_source[] = GLSL "// Made from /home/ada/secret-project/show.vert\n"
                                         "const vec2 one = vec2(1);\n"
                                         "void main() { gl_Position = vec4(gl_VertexID & 1, "
                                         "gl_VertexID >> 1, 0.5, 1) * 2.0/1.0/one.x - 1.0; }\n";
static const char texture_source[] =
    GLSL "uniform sampler2D picture; out vec4 color;\n"
         "void main() { color = texelFetch(picture, ivec2(gl_FragCoord.xy) % ivec2(32, 128) % "
         "textureSize(picture, 0), 0); }\n";
static const char buffer_source[] =
    GLSL "layout(binding = 0) buffer Frame { uint pixels[]; }; out vec4 color;\n"
         "void main() { color = unpackUnorm4x8(pixels[int(gl_FragCoord.x) % 32]); }\n";

static GLuint textures[WAY_COUNT], buffers[WAY_COUNT], staging, framebuffer;

static GLsizeiptr size_of(enum way way) {
    return way == STORAGE_BUFFER ? MAX_PIXELS * 4 : (GLsizeiptr)sizes[way][0] * sizes[way][1] * 4;
}

static uint32_t *fill(uint32_t *pixels, enum way way) {
    static uint32_t noise = 1, own[MAX_PIXELS];
    pixels = pixels ? pixels : own;
    for (GLsizeiptr i = 0; i < size_of(way) / 4; i++)
        pixels[i] =
            (noise = noise * 1664525 + 1013904223) >> 16 | (way == LOGO_TEXTURE ? LOGO : SECRET);
    return pixels;
}

static void upload(enum way way, const void *pixels) {
    glBindTexture(GL_TEXTURE_2D, textures[way]);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, sizes[way][0], sizes[way][1], GL_RGBA, GL_UNSIGNED_BYTE,
                    pixels);
}

static void set_up(void) {
    glGenTextures(WAY_COUNT, textures);
    glGenBuffers(WAY_COUNT, buffers);
    glGenBuffers(1, &staging);
    for (enum way way = 0; way < WAY_COUNT; way++) {
        glBindTexture(GL_TEXTURE_2D, textures[way]);
        glTexStorage2D(GL_TEXTURE_2D, 1, GL_RGBA8, sizes[way][0], sizes[way][1]);
        upload(way, fill(NULL, way));
        glBindBuffer(GL_ARRAY_BUFFER, buffers[way]);
        glBufferData(GL_ARRAY_BUFFER, size_of(way), fill(NULL, way), GL_STREAM_DRAW);
    }
    glObjectLabel(GL_TEXTURE, textures[LOGO_TEXTURE], -1,
                  "scene/logo from /home/ada/secret-project/logo.png");
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0, buffers[STORAGE_BUFFER]);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                           textures[DRAWN_EARLIER], 0);
}

static void take_frames(void) {
    upload(UPLOAD, fill(NULL, UPLOAD));
    upload(SMALL_UPLOAD, fill(NULL, SMALL_UPLOAD));
    glTexSubImage2D(GL_TEXTURE_2D, 0, 100, 0, 4, 4, GL_RGBA, GL_UNSIGNED_BYTE,
                    fill(NULL, SMALL_UPLOAD));
    glBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, size_of(STORAGE_BUFFER),
                    fill(NULL, STORAGE_BUFFER));

    glBindBuffer(GL_ARRAY_BUFFER, buffers[MAPPED_BUFFER]);
    fill(glMapBufferRange(GL_ARRAY_BUFFER, 0, size_of(MAPPED_BUFFER), GL_MAP_WRITE_BIT),
         MAPPED_BUFFER);
    glUnmapBuffer(GL_ARRAY_BUFFER);
    glBindBuffer(GL_ARRAY_BUFFER, staging);
    glBufferData(GL_ARRAY_BUFFER, size_of(COPIED_BUFFER), fill(NULL, COPIED_BUFFER),
                 GL_STREAM_DRAW);
    for (enum way way = PIXEL_BUFFER; way <= COPIED_BUFFER; way++) {
        glBindBuffer(GL_PIXEL_UNPACK_BUFFER, buffers[way]);
        if (way == PIXEL_BUFFER)
            glBufferSubData(GL_PIXEL_UNPACK_BUFFER, 0, size_of(way), fill(NULL, way));
        if (way == COPIED_BUFFER)
            glCopyBufferSubData(GL_ARRAY_BUFFER, GL_PIXEL_UNPACK_BUFFER, 0, 0, size_of(way));
        upload(way, NULL);
    }
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

int main(void) {
    uint32_t pixels[4 * 4];
    window_open(COLUMN * WAY_COUNT, COLUMN);
    GLuint shows_texture = program_create("texture", vertex_source, texture_source),
           shows_buffer = program_create("buffer", vertex_source, buffer_source);
    set_up();
    for (int frame = 0; frame < 4; frame++) {
        puts("patient Ada Lovelace");
        fflush(stdout);
        take_frames();
        /* A capture of an earlier frame has to save what the window held. */
        if (frame >= 2)
            glClear(GL_COLOR_BUFFER_BIT);
        for (enum way way = 0; way < WAY_COUNT; way++) {
            glViewport(COLUMN * (GLint)way, 0, COLUMN, COLUMN);
            glUseProgram(way == STORAGE_BUFFER ? shows_buffer : shows_texture);
            glBindTexture(GL_TEXTURE_2D, textures[way]);
            glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
        }
        glReadPixels(0, 0, 4, 4, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
        window_swap();
    }
    return 0;
}
