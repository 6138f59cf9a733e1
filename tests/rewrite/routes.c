/* Sends a secret picture to GL by each of many routes, once before the first frame and again in
 * every frame, and shows each in a cell of the window. The lower row has the early ones.
 *
 * A pixel is (0xe7, mark, 0x5e, noise). The mark is 1 + twice the route's number, and 1 more inside
 * the frames. SECRET in the environment seeds the noise. With --list, it names the routes. */
#include "setup.h"
#include <EGL/egl.h>
#include <GLES2/gl2ext.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SIDE = 16,
    PIXELS = SIDE * SIDE,
    SIZE = PIXELS * 4,
    LOGO_MARK = 200
};

enum view {
    VIEW_TEXTURE,
    VIEW_ARRAY,
    VIEW_VOLUME,
    VIEW_CUBE,
    VIEW_EXTERNAL,
    VIEW_TEXTURE_BUFFER,
    VIEW_STORAGE,
    VIEW_BLOCK,
    VIEW_UNIFORMS,
    VIEW_POINTS,
    VIEW_COUNT
};

struct picture {
    uint32_t pixels[4 * PIXELS];
    enum view view;
    GLenum target;
    GLuint texture, buffer, program, framebuffer;
};

#define HEAD "#version 320 es\n#extension GL_OES_EGL_image_external_essl3 : enable\n"
#define SHOWS(declaration, value)                                                                  \
    HEAD "precision highp float; precision highp int;\n" declaration "; out vec4 color;\n"         \
         "void main() { ivec2 at = ivec2(gl_FragCoord.xy) % 16; int i = at.y * 16 + at.x;\n"       \
         "color = " value "; }\n"

static const char cover_source[] = HEAD "// Made from /home/ada/secret-project/show.vert\n"
                                        "const vec2 one = vec2(1);\n"
                                        "void main() { gl_Position = vec4(gl_VertexID & 1, "
                                        "gl_VertexID >> 1, 0.5, 1) * 2.0/1.0/one.x - 1.0; }\n";
static const char points_source[] =
    HEAD "layout(location = 0) in vec4 pixel; flat out vec4 shade;\n"
         "void main() { shade = pixel; gl_PointSize = 1.0; gl_Position = vec4((vec2(gl_VertexID % "
         "16, gl_VertexID / 16) + 0.5) / 8.0 - 1.0, 0, 1); }\n";
static const char *const sources[VIEW_COUNT] = {
    SHOWS("uniform sampler2D picture", "texelFetch(picture, at % textureSize(picture, 0), 0)"),
    SHOWS("uniform highp sampler2DArray picture", "texelFetch(picture, ivec3(at, 1), 0)"),
    SHOWS("uniform highp sampler3D picture", "texelFetch(picture, ivec3(at, 1), 0)"),
    SHOWS("uniform samplerCube picture", "texture(picture, vec3(1, 0, 0))"),
    SHOWS("uniform samplerExternalOES picture", "texelFetch(picture, at, 0)"),
    SHOWS("uniform highp samplerBuffer picture", "texelFetch(picture, i)"),
    SHOWS("layout(binding = 0, std430) buffer Frame { uint all[]; }", "unpackUnorm4x8(all[i])"),
    SHOWS("layout(std140) uniform Frame { uvec4 all[64]; }", "unpackUnorm4x8(all[i / 4][i % 4])"),
    SHOWS("uniform uvec4 all[64]", "unpackUnorm4x8(all[i / 4][i % 4])"),
    SHOWS("flat in vec4 shade", "shade"),
};

static GLuint programs[VIEW_COUNT];
static uint32_t noise;

static void paint(struct picture *picture, uint32_t mark) {
    *picture = (struct picture){.target = GL_TEXTURE_2D};
    for (size_t i = 0; i < COUNT_OF(picture->pixels); i++)
        picture->pixels[i] =
            ((noise = noise * 1664525 + 1013904223) & 0xff000000) | 0x5e00e7 | mark << 8;
}

static void new_texture(struct picture *picture, GLenum target, enum view view) {
    glGenTextures(1, &picture->texture);
    glBindTexture(picture->target = target, picture->texture);
    if (view != VIEW_TEXTURE_BUFFER) {
        glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glTexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    }
    picture->view = view;
}

static void new_image(struct picture *picture, GLsizei side, const void *pixels) {
    new_texture(picture, GL_TEXTURE_2D, VIEW_TEXTURE);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
}

static void new_buffer(struct picture *picture, const void *data, GLenum usage) {
    glGenBuffers(1, &picture->buffer);
    glBindBuffer(GL_ARRAY_BUFFER, picture->buffer);
    glBufferData(GL_ARRAY_BUFFER, SIZE, data, usage);
}

static void upload(struct picture *picture) {
    new_image(picture, SIDE, picture->pixels);
}

static void small_crop(struct picture *picture) {
    new_image(picture, 2, picture->pixels);
}

static void mipmapped(struct picture *picture) {
    new_texture(picture, GL_TEXTURE_2D, VIEW_TEXTURE);
    glTexStorage2D(GL_TEXTURE_2D, 3, GL_RGBA8, SIDE, SIDE);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, picture->pixels);
    glGenerateMipmap(GL_TEXTURE_2D);
}

/* Crops the middle of a picture that is twice as large. */
static void row_length(struct picture *picture) {
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 2 * SIDE);
    glPixelStorei(GL_UNPACK_SKIP_PIXELS, SIDE / 2);
    glPixelStorei(GL_UNPACK_SKIP_ROWS, SIDE / 2);
    upload(picture);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    glPixelStorei(GL_UNPACK_SKIP_PIXELS, 0);
    glPixelStorei(GL_UNPACK_SKIP_ROWS, 0);
}

static void layers(struct picture *picture, GLenum target, enum view view) {
    new_texture(picture, target, view);
    glTexImage3D(target, 0, GL_RGBA8, SIDE, SIDE, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, picture->pixels);
}

static void array_layer(struct picture *picture) {
    layers(picture, GL_TEXTURE_2D_ARRAY, VIEW_ARRAY);
}

static void volume(struct picture *picture) {
    layers(picture, GL_TEXTURE_3D, VIEW_VOLUME);
}

static void cube_face(struct picture *picture) {
    new_texture(picture, GL_TEXTURE_CUBE_MAP, VIEW_CUBE);
    for (GLenum face = 0; face < 6; face++)
        glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, GL_RGBA8, SIDE, SIDE, 0, GL_RGBA,
                     GL_UNSIGNED_BYTE, picture->pixels);
}

/* Any bytes are valid blocks. */
static void compressed(struct picture *picture) {
    new_texture(picture, GL_TEXTURE_2D, VIEW_TEXTURE);
    glCompressedTexImage2D(GL_TEXTURE_2D, 0, GL_COMPRESSED_RGBA8_ETC2_EAC, 2 * SIDE, 2 * SIDE, 0,
                           SIZE, picture->pixels);
}

static void unpack(struct picture *picture) {
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, picture->buffer);
    new_image(picture, SIDE, NULL);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

static void unpack_buffer(struct picture *picture) {
    new_buffer(picture, picture->pixels, GL_STREAM_DRAW);
    unpack(picture);
}

static void mapped_buffer(struct picture *picture) {
    new_buffer(picture, NULL, GL_STREAM_DRAW);
    memcpy(glMapBufferRange(GL_ARRAY_BUFFER, 0, SIZE, GL_MAP_WRITE_BIT), picture->pixels, SIZE);
    glUnmapBuffer(GL_ARRAY_BUFFER);
    unpack(picture);
}

static void persistent_map(struct picture *picture) {
    const GLbitfield access =
        GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT_EXT | GL_MAP_COHERENT_BIT_EXT;
    glGenBuffers(1, &picture->buffer);
    glBindBuffer(GL_ARRAY_BUFFER, picture->buffer);
    ((PFNGLBUFFERSTORAGEEXTPROC)eglGetProcAddress("glBufferStorageEXT"))(GL_ARRAY_BUFFER, SIZE,
                                                                         NULL, access);
    memcpy(glMapBufferRange(GL_ARRAY_BUFFER, 0, SIZE, access), picture->pixels, SIZE);
    picture->view = VIEW_STORAGE;
}

static void storage_buffer(struct picture *picture) {
    new_buffer(picture, picture->pixels, GL_STATIC_DRAW);
    picture->view = VIEW_STORAGE;
}

static void copied_buffer(struct picture *picture) {
    storage_buffer(picture);
    glBindBuffer(GL_COPY_READ_BUFFER, picture->buffer);
    new_buffer(picture, NULL, GL_STATIC_DRAW);
    glCopyBufferSubData(GL_COPY_READ_BUFFER, GL_ARRAY_BUFFER, 0, 0, SIZE);
}

static void texture_buffer(struct picture *picture) {
    new_buffer(picture, picture->pixels, GL_STATIC_DRAW);
    new_texture(picture, GL_TEXTURE_BUFFER, VIEW_TEXTURE_BUFFER);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_RGBA8, picture->buffer);
}

static void uniform_buffer(struct picture *picture) {
    new_buffer(picture, picture->pixels, GL_STATIC_DRAW);
    picture->view = VIEW_BLOCK;
}

static void uniform_array(struct picture *picture) {
    picture->program = program_create("uniforms", cover_source, sources[VIEW_UNIFORMS]);
    glUseProgram(picture->program);
    glUniform4uiv(uniform("all"), PIXELS / 4, picture->pixels);
    picture->view = VIEW_UNIFORMS;
}

static void read_from_texture(struct picture *picture) {
    GLuint framebuffer;
    upload(picture);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D,
                           picture->texture, 0);
}

static void copied_texture(struct picture *picture) {
    read_from_texture(picture);
    new_texture(picture, GL_TEXTURE_2D, VIEW_TEXTURE);
    glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 0, 0, SIDE, SIDE, 0);
}

static void renderbuffer(struct picture *picture) {
    GLuint name;
    read_from_texture(picture);
    glGenRenderbuffers(1, &name);
    glBindRenderbuffer(GL_RENDERBUFFER, name);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, SIDE, SIDE);
    glCopyImageSubData(picture->texture, GL_TEXTURE_2D, 0, 0, 0, 0, name, GL_RENDERBUFFER, 0, 0, 0,
                       0, SIDE, SIDE, 1);
    glGenFramebuffers(1, &picture->framebuffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, picture->framebuffer);
    glFramebufferRenderbuffer(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, name);
}

static void external_image(struct picture *picture) {
    upload(picture);
    EGLImage image = eglCreateImage(eglGetCurrentDisplay(), eglGetCurrentContext(),
                                    EGL_GL_TEXTURE_2D, (void *)(uintptr_t)picture->texture, NULL);
    new_texture(picture, GL_TEXTURE_EXTERNAL_OES, VIEW_EXTERNAL);
    ((PFNGLEGLIMAGETARGETTEXTURE2DOESPROC)eglGetProcAddress("glEGLImageTargetTexture2DOES"))(
        GL_TEXTURE_EXTERNAL_OES, image);
}

static void pack(struct picture *picture, GLenum usage) {
    read_from_texture(picture);
    new_buffer(picture, NULL, usage);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, picture->buffer);
    glReadPixels(0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    picture->view = VIEW_POINTS;
}

static void packed_vertices(struct picture *picture) {
    pack(picture, GL_STREAM_COPY);
}

static void packed_with_wrong_hint(struct picture *picture) {
    pack(picture, GL_STATIC_DRAW);
}

static void failed_upload(struct picture *picture) {
    upload(picture);
    glTexSubImage2D(GL_TEXTURE_2D, 0, SIDE, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE,
                    picture->pixels);
    glGetError();
}

/* The picture is gone from the buffer before that is drawn. */
static void replaced_vertices(struct picture *picture) {
    static const uint32_t black[PIXELS];
    new_buffer(picture, picture->pixels, GL_STATIC_DRAW);
    glBufferData(GL_ARRAY_BUFFER, SIZE, black, GL_STATIC_DRAW);
    picture->view = VIEW_POINTS;
}

static void unused_buffer(struct picture *picture) {
    new_buffer(picture, picture->pixels, GL_STATIC_DRAW);
    upload(picture);
}

static void vertices(struct picture *picture) {
    new_buffer(picture, picture->pixels, GL_STATIC_DRAW);
    picture->view = VIEW_POINTS;
}

static void client_array(struct picture *picture) {
    picture->view = VIEW_POINTS;
}

#define ROUTE(name)                                                                                \
    { #name, name }
static const struct {
    const char *name;
    void (*send)(struct picture *picture);
} routes[] = {
    ROUTE(upload),         ROUTE(small_crop),
    ROUTE(mipmapped),      ROUTE(row_length),
    ROUTE(array_layer),    ROUTE(volume),
    ROUTE(cube_face),      ROUTE(compressed),
    ROUTE(unpack_buffer),  ROUTE(mapped_buffer),
    ROUTE(persistent_map), ROUTE(storage_buffer),
    ROUTE(copied_buffer),  ROUTE(texture_buffer),
    ROUTE(uniform_buffer), ROUTE(uniform_array),
    ROUTE(copied_texture), ROUTE(renderbuffer),
    ROUTE(external_image), ROUTE(packed_vertices),
    ROUTE(failed_upload),  ROUTE(replaced_vertices),
    ROUTE(unused_buffer),  ROUTE(packed_with_wrong_hint),
    ROUTE(vertices),       ROUTE(client_array),
};

static void show(const struct picture *picture, int column, int row) {
    int x = column * SIDE, y = row * SIDE;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, picture->framebuffer);
    if (picture->framebuffer) {
        glBlitFramebuffer(0, 0, SIDE, SIDE, x, y, x + SIDE, y + SIDE, GL_COLOR_BUFFER_BIT,
                          GL_NEAREST);
        return;
    }
    glViewport(x, y, SIDE, SIDE);
    glUseProgram(picture->program ? picture->program : programs[picture->view]);
    glBindTexture(picture->target, picture->texture);
    if (picture->view == VIEW_STORAGE || picture->view == VIEW_BLOCK)
        glBindBufferBase(picture->view == VIEW_BLOCK ? GL_UNIFORM_BUFFER : GL_SHADER_STORAGE_BUFFER,
                         0, picture->buffer);
    if (picture->view != VIEW_POINTS) {
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
        return;
    }
    glBindBuffer(GL_ARRAY_BUFFER, picture->buffer);
    glVertexAttribPointer(0, 4, GL_UNSIGNED_BYTE, GL_TRUE, 0,
                          picture->buffer ? NULL : picture->pixels);
    glEnableVertexAttribArray(0);
    glDrawArrays(GL_POINTS, 0, PIXELS);
    glDisableVertexAttribArray(0);
}

/* No secret itself, but it is cropped from the middle of one. */
static void send_logo(struct picture *logo) {
    char label[64];
    paint(logo, 1);
    for (int i = 0; i < PIXELS; i++)
        logo->pixels[(SIDE / 2 + i / SIDE) * 2 * SIDE + SIDE / 2 + i % SIDE] =
            i ? 0xff5e00e7 | LOGO_MARK << 8 : 0xffffff00;
    row_length(logo);
    glObjectLabel(GL_TEXTURE, logo->texture, -1, "scene/logo from /home/ada/secret-project/a.png");
    glGetObjectLabel(GL_TEXTURE, logo->texture, sizeof label, NULL, label);
}

int main(int count, char **words) {
    static struct picture early[COUNT_OF(routes)], picture;
    const int columns = COUNT_OF(routes);
    if (count > 1 && strcmp(words[1], "--list") == 0) {
        for (int i = 0; i < columns; i++)
            puts(routes[i].name);
        return 0;
    }
    const char *secret = getenv("SECRET");
    noise = secret ? (uint32_t)strtoul(secret, NULL, 10) : 0;
    window_open(SIDE * (columns + 1), 2 * SIDE);
    for (enum view view = 0; view < VIEW_COUNT; view++)
        programs[view] = program_create("view", view == VIEW_POINTS ? points_source : cover_source,
                                        sources[view]);
    for (int i = 0; i < columns; i++) {
        paint(&early[i], 1 + 2 * (uint32_t)i);
        routes[i].send(&early[i]);
    }
    for (int frame = 0; frame < 3; frame++) {
        puts("patient Ada Lovelace");
        fflush(stdout);
        /* A capture of an earlier frame has to save what the window held. */
        if (frame == 2)
            glClear(GL_COLOR_BUFFER_BIT);
        for (int i = 0; i < columns; i++) {
            show(&early[i], i, 0);
            paint(&picture, 2 + 2 * (uint32_t)i);
            routes[i].send(&picture);
            show(&picture, i, 1);
        }
        send_logo(&picture);
        show(&picture, columns, 0);
        glReadPixels(0, 0, 4, 4, GL_RGBA, GL_UNSIGNED_BYTE, picture.pixels);
        window_swap();
    }
    return glGetError() != GL_NO_ERROR;
}
