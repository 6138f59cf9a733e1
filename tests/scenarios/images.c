// EGLImages whose pixels come from a context that shares nothing else with the one that draws.
#include "draw.h"
#include <stdint.h>

#define EXTERNAL GL_TEXTURE_EXTERNAL_OES
#define ESSL3 "#version 320 es\n#extension GL_OES_EGL_image_external_essl3 : require\n"

static EGLContext producer;

struct source {
    GLuint texture;
    EGLImage image;
};

static void enter_producer(void) {
    if (!producer) {
        producer = harness_create_context(EGL_NO_CONTEXT);
    }
    glFinish();
    harness_make_current(harness.surface, producer);
}

static void leave_producer(void) {
    glFinish();
    harness_make_current(harness.surface, harness.context);
}

// Fills the source with noise, having first made it if need be.
static void produce(struct source *source, GLenum format, GLenum type, int width, int height,
                    int seed) {
    enter_producer();
    if (!source->image) {
        source->texture = texture_create(GL_TEXTURE_2D);
        glTexStorage2D(GL_TEXTURE_2D, 1, format, width, height);
        source->image = eglCreateImage(harness.display, producer, EGL_GL_TEXTURE_2D,
                                       (EGLClientBuffer)(uintptr_t)source->texture, NULL);
        require(source->image, "an EGLImage");
    }
    glBindTexture(GL_TEXTURE_2D, source->texture);
    GLfloat floats[16 * 16 * 4];
    for (int i = 0; i < COUNT(floats); i++) {
        floats[i] = noise(seed)[i] / 300.0f;
    }
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, height, format == GL_R8 ? GL_RED : GL_RGBA, type,
                    type == GL_FLOAT ? (const void *)floats : noise(seed));
    leave_producer();
}

static void produce_bytes(struct source *source, int seed) {
    produce(source, GL_RGBA8, GL_UNSIGNED_BYTE, 13, 7, seed);
}

static void attach_image(GLenum target, const struct source *source) {
    LOAD(PFNGLEGLIMAGETARGETTEXTURE2DOESPROC, glEGLImageTargetTexture2DOES);
    glEGLImageTargetTexture2DOES(target, source->image);
}

// The fraction magnifies whatever precision is lost.
static void show_external(struct box box) {
    static GLuint program;
    if (!program) {
        program = quad_program(ESSL3 "precision highp float; in vec2 uv; out vec4 color;\n"
                                     "uniform highp samplerExternalOES camera;\n"
                                     "void main() { color = fract(texture(camera, uv) * 7.3); }");
    }
    quad_draw(program, box);
}

static void external_changes_between_draws(int frame) {
    static struct source source;
    if (frame == 0) {
        produce_bytes(&source, 0);
        texture_create(EXTERNAL);
        glTexParameteri(EXTERNAL, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
        attach_image(EXTERNAL, &source);
    }
    for (int i = 0; i < 3; i++) {
        produce_bytes(&source, frame * 3 + i);
        show_external(cell(i));
    }
}

static void external_image_lives_one_frame(int frame) {
    struct source source = {0};
    if (frame == 0) {
        texture_create(EXTERNAL);
    }
    produce(&source, GL_RGBA8, GL_UNSIGNED_BYTE, 3 + frame, 12 - frame, frame);
    attach_image(EXTERNAL, &source);
    eglDestroyImage(harness.display, source.image);
    show_external(WHOLE);
}

static void external_formats(int frame) {
    static const GLenum formats[][2] = {{GL_RGB10_A2, GL_UNSIGNED_INT_2_10_10_10_REV},
                                        {GL_RGBA16F, GL_FLOAT},
                                        {GL_RGBA16_EXT, GL_UNSIGNED_SHORT},
                                        {GL_R8, GL_UNSIGNED_BYTE}};
    static struct source sources[COUNT(formats)];
    for (int i = 0; i < COUNT(formats); i++) {
        produce(&sources[i], formats[i][0], formats[i][1], 16, 8, frame + i);
        GLuint texture = texture_create(EXTERNAL);
        attach_image(EXTERNAL, &sources[i]);
        show_external(cell(i));
        glDeleteTextures(1, &texture);
    }
}

static void external_default_and_empty(int frame) {
    static struct source source;
    static GLuint empty;
    produce_bytes(&source, frame);
    if (frame == 0) {
        attach_image(EXTERNAL, &source);
        glTexParameteri(EXTERNAL, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
        glTexParameteri(EXTERNAL, GL_TEXTURE_SWIZZLE_R, GL_BLUE);
        empty = texture_create(EXTERNAL);
    }
    glBindTexture(EXTERNAL, empty);
    show_external(cell(0));
    glBindTexture(EXTERNAL, 0);
    show_external(cell(1));
}

static void image_on_plain_texture(int frame) {
    static struct source pool[3];
    static GLuint texture;
    struct source *source = &pool[frame / 2 % 3];
    produce(source, GL_RGBA8, GL_UNSIGNED_BYTE, 4 + frame / 2 % 3, 9, frame);
    if (frame == 0) {
        texture = texture_create(GL_TEXTURE_2D);
    }
    glBindTexture(GL_TEXTURE_2D, texture);
    if (frame % 2 == 0) {
        attach_image(GL_TEXTURE_2D, source);
    }
    show_texture(texture, cell(0));
    // The producer puts back what the upload covered.
    glTexSubImage2D(GL_TEXTURE_2D, 0, 1, 1, 2, 2, GL_RGBA, GL_UNSIGNED_BYTE, noise(99));
    show_texture(texture, cell(1));
    produce(source, GL_RGBA8, GL_UNSIGNED_BYTE, 4 + frame / 2 % 3, 9, frame);
    show_texture(texture, cell(2));
}

static void image_as_render_target(int frame) {
    LOAD(PFNGLEGLIMAGETARGETRENDERBUFFERSTORAGEOESPROC, glEGLImageTargetRenderbufferStorageOES);
    static struct source source;
    static GLuint framebuffer;
    produce(&source, GL_RGBA8, GL_UNSIGNED_BYTE, SIZE, SIZE, frame / 2);
    if (frame == 0 || frame == 6) {
        framebuffer = framebuffer_create();
        attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, 0);
        glEGLImageTargetRenderbufferStorageOES(GL_RENDERBUFFER, source.image);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    paint(bar(frame), RED);
    paint(cell(frame), GREEN);
    show_framebuffer(framebuffer);
}

// The drawing context made the image, and the other writes through it.
static void exported_texture(int frame) {
    static struct source source;
    static GLuint sibling;
    if (frame == 0) {
        source.texture = noise_texture(8, 0);
        source.image = eglCreateImage(harness.display, harness.context, EGL_GL_TEXTURE_2D,
                                      (EGLClientBuffer)(uintptr_t)source.texture, NULL);
    }
    enter_producer();
    if (frame == 0) {
        sibling = texture_create(GL_TEXTURE_2D);
        attach_image(GL_TEXTURE_2D, &source);
    }
    glBindTexture(GL_TEXTURE_2D, sibling);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 8, 4, GL_RGBA, GL_UNSIGNED_BYTE, noise(frame));
    leave_producer();
    show_texture(source.texture, WHOLE);
}

const struct scenario image_scenarios[] = {
    {.name = "external_changes_between_draws", .draw = external_changes_between_draws},
    {.name = "external_image_lives_one_frame", .draw = external_image_lives_one_frame},
    {.name = "external_formats", .draw = external_formats},
    {.name = "external_default_and_empty", .draw = external_default_and_empty},
    {.name = "image_on_plain_texture", .draw = image_on_plain_texture},
    {.name = "image_as_render_target", .draw = image_as_render_target},
    {.name = "exported_texture", .draw = exported_texture},
    {0},
};
