// Pixels that build up over the frames, in storage that is hard to read back.
#include "draw.h"

enum {
    SAMPLES = 4,
    ALL_BUFFERS = GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT
};

// Each step magnifies the low bits, so saving the floats with any loss changes the picture.
static void float_feedback_loop(int frame) {
    static GLuint framebuffers[2], textures[2], step;
    if (frame == 0) {
        for (int i = 0; i < 2; i++) {
            framebuffers[i] = framebuffer_create();
            textures[i] = attach_texture(GL_COLOR_ATTACHMENT0, GL_RGBA32F);
            glClearBufferfv(GL_COLOR, 0, (GLfloat[]){0.1f, -7.3f, 300.7f, 1});
        }
        step = quad_program(FRAGMENT("uniform highp sampler2D last;",
                                     "fract(texture(last, uv) * 37.1 + uv.xyxy) * 3.0 - 1.0"));
    }
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[frame % 2]);
    glBindTexture(GL_TEXTURE_2D, textures[1 - frame % 2]);
    quad_draw(step, WHOLE);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    show_texture(textures[frame % 2], WHOLE);
}

// Adds a bar to the bottom third's colour, the middle's depth and the top's stencil.
static void deposit(int frame) {
    struct box box = bar(frame);
    paint((struct box){box.x, 0, 15, 20, 0}, frame_color(frame));
    glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    glEnable(GL_DEPTH_TEST);
    paint((struct box){box.x, 22, 15, 20, 0.85f - frame % 10 * 0.2f}, WHITE);
    glDisable(GL_DEPTH_TEST);
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_ALWAYS, 0x81 + frame % 10, 0xff);
    glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
    paint((struct box){box.x, 44, 15, 20, 0}, WHITE);
    glDisable(GL_STENCIL_TEST);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
}

// Turns the depth and stencil that deposit() left into colour, without changing them.
static void reveal(void) {
    paint((struct box){0, 22, SIZE, 42, 0}, 0);
    glEnable(GL_DEPTH_TEST);
    glDepthMask(GL_FALSE);
    glDepthFunc(GL_GREATER);
    for (int i = 0; i < 10; i++) {
        paint((struct box){0, 22, SIZE, 20, 0.95f - i * 0.2f}, frame_color(i + 10));
    }
    glDepthFunc(GL_LESS);
    glDepthMask(GL_TRUE);
    glDisable(GL_DEPTH_TEST);
    glEnable(GL_STENCIL_TEST);
    glStencilOp(GL_KEEP, GL_KEEP, GL_KEEP);
    for (int i = 0; i < 10; i++) {
        glStencilFunc(GL_EQUAL, 0x81 + i, 0xff);
        paint((struct box){0, 44, SIZE, 20, 0}, frame_color(i + 20));
    }
    glDisable(GL_STENCIL_TEST);
}

static void window_never_cleared(int frame) {
    deposit(frame);
    reveal();
}

static void renderbuffers_kept(int frame) {
    static GLuint framebuffer;
    if (frame == 0) {
        framebuffer = framebuffer_create();
        attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, 0);
        attach_renderbuffer(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8, 0);
        glClear(ALL_BUFFERS);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    deposit(frame);
    reveal();
    show_framebuffer(framebuffer);
}

// Each frame writes one sample, so a copy that keeps only the resolved values goes wrong.
static void deposit_in_one_sample(int frame) {
    glEnable(GL_SAMPLE_MASK);
    glSampleMaski(0, 1u << frame % SAMPLES);
    deposit(frame);
    paint((struct box){0, 0, SIZE, 8, 0}, frame_color(frame));
    glDisable(GL_SAMPLE_MASK);
    reveal();
}

static void multisampled_renderbuffers(int frame) {
    static GLuint multisampled, resolved;
    if (frame == 0) {
        resolved = framebuffer_create();
        attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, 0);
        multisampled = framebuffer_create();
        attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, SAMPLES);
        attach_renderbuffer(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8, SAMPLES);
        glClear(ALL_BUFFERS);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, multisampled);
    deposit_in_one_sample(frame);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, resolved);
    glBlitFramebuffer(0, 0, SIZE, SIZE, 0, 0, SIZE, SIZE, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    show_framebuffer(resolved);
}

static void attach_multisampled_texture(GLenum attachment, GLenum format) {
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D_MULTISAMPLE, texture);
    glTexStorage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, SAMPLES, format, SIZE, SIZE, GL_TRUE);
    glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D_MULTISAMPLE, texture, 0);
}

static void multisampled_textures(int frame) {
    static GLuint framebuffer, show_samples;
    if (frame == 0) {
        framebuffer = framebuffer_create();
        attach_multisampled_texture(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH32F_STENCIL8);
        attach_multisampled_texture(GL_COLOR_ATTACHMENT0, GL_RGBA8);
        glClear(ALL_BUFFERS);
        show_samples =
            quad_program(FRAGMENT("uniform highp sampler2DMS image;",
                                  "texelFetch(image, ivec2(uv * 64.0), int(uv.y * 32.0) % 4)"));
    }
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    deposit_in_one_sample(frame);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    quad_draw(show_samples, WHOLE);
}

static void multisampled_array_texture(int frame) {
    static GLuint framebuffers[2], show_samples;
    if (frame == 0) {
        const GLenum target = GL_TEXTURE_2D_MULTISAMPLE_ARRAY;
        GLuint texture;
        glGenTextures(1, &texture);
        glBindTexture(target, texture);
        glTexStorage3DMultisample(target, SAMPLES, GL_RGBA8, SIZE, SIZE, 2, GL_TRUE);
        for (int layer = 0; layer < 2; layer++) {
            framebuffers[layer] = framebuffer_create();
            glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, texture, 0, layer);
            glClear(GL_COLOR_BUFFER_BIT);
        }
        show_samples = quad_program(
            FRAGMENT("uniform highp sampler2DMSArray image;",
                     "texelFetch(image, ivec3(uv * 64.0, uv.y * 2.0), int(uv.y * 8.0) % 4)"));
        glEnable(GL_SAMPLE_MASK);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[frame % 2]);
    glSampleMaski(0, 1 + frame * 3 % 15);
    paint(bar(frame), frame_color(frame));
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    quad_draw(show_samples, WHOLE);
}

// Each frame starts with different read and draw framebuffers bound, neither of them the window.
static void framebuffers_left_bound(int frame) {
    static GLuint source, destination;
    if (frame == 0) {
        destination = framebuffer_create();
        attach_texture(GL_COLOR_ATTACHMENT0, GL_RGBA8);
        source = framebuffer_create();
        GLuint texture = noise_texture(SIZE, 1);
        glGenerateMipmap(GL_TEXTURE_2D);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT2, GL_TEXTURE_2D, texture, 1);
        glReadBuffer(GL_COLOR_ATTACHMENT2);
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, destination);
    }
    glBlitFramebuffer(0, 0, 8, 8, 0, 0, SIZE, SIZE, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    paint(bar(frame), YELLOW);
    show_framebuffer(destination);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, source);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, destination);
}

const struct scenario framebuffer_scenarios[] = {
    {"float_feedback_loop", .draw = float_feedback_loop},
    {"window_never_cleared", .draw = window_never_cleared, .keeps_pixels = true},
    {"renderbuffers_kept", .draw = renderbuffers_kept},
    {"multisampled_renderbuffers", .draw = multisampled_renderbuffers},
    {"multisampled_textures", .draw = multisampled_textures},
    {"multisampled_array_texture", .draw = multisampled_array_texture},
    {"framebuffers_left_bound", .draw = framebuffers_left_bound, .keeps_pixels = true},
    {0},
};
