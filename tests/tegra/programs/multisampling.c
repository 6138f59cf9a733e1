/* A smooth-edged triangle, drawn in ways that llvmpipe does not offer. */
#include "programs.h"

static GLuint bind_new_framebuffer(void) {
    GLuint framebuffer;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    return framebuffer;
}

static void attach_new_renderbuffer(GLenum attachment) {
    GLuint renderbuffer;
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
}

static void draw_offscreen(GLuint framebuffer, GLuint buffer) {
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glBufferSubData(GL_ARRAY_BUFFER, 0, TRIANGLE_SIZE, triangle(harness.frame));
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(0, 0, WIDTH, HEIGHT);
    glClearColor(0, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    draw_triangle(buffer);
}

/* Tile 0 samples the texture, and so is upside down. Tile 1 has a copy of the framebuffer. */
void run_render_to_texture(void) {
    harness_open_pbuffer(3);
    GLuint copy = make_rgba_texture(), texture = make_rgba_texture();
    GLuint framebuffer = bind_new_framebuffer();
    __typeof__(glFramebufferTexture2DMultisampleEXT) *attach =
        PROC(glFramebufferTexture2DMultisampleEXT);
    attach(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0, 4);
    attach_new_renderbuffer(GL_DEPTH_ATTACHMENT);
    __typeof__(glRenderbufferStorageMultisampleEXT) *allocate =
        PROC(glRenderbufferStorageMultisampleEXT);
    allocate(GL_RENDERBUFFER, 4, GL_DEPTH_COMPONENT16, WIDTH, HEIGHT);
    require(glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE);
    GLint name, samples;
    glGetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
                                          GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME, &name);
    glGetFramebufferAttachmentParameteriv(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0,
                                          GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_SAMPLES_EXT, &samples);
    require(name == (GLint)texture && samples == 4);
    GLuint texture_program = make_texture_program(GL_TEXTURE_2D);
    GLuint color_program = make_color_program();
    GLuint buffer = make_buffer(GL_ARRAY_BUFFER, TRIANGLE_SIZE, NULL);
    glEnable(GL_DEPTH_TEST);
    while (harness_next_frame()) {
        glUseProgram(color_program);
        draw_offscreen(framebuffer, buffer);
        glBindTexture(GL_TEXTURE_2D, copy);
        glCopyTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, 0, 0, WIDTH, HEIGHT);
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        clear_window();
        glUseProgram(texture_program);
        draw_tile(1);
        glBindTexture(GL_TEXTURE_2D, texture);
        draw_tile(0);
        harness_swap();
    }
}

/* The resolved picture is in tile 2. */
void run_eight_samples(void) {
    harness_open_pbuffer(3);
    GLuint framebuffer = bind_new_framebuffer();
    GLint samples;
    attach_new_renderbuffer(GL_COLOR_ATTACHMENT0);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, 8, GL_RGBA8, WIDTH, HEIGHT);
    glGetRenderbufferParameteriv(GL_RENDERBUFFER, GL_RENDERBUFFER_SAMPLES, &samples);
    require(samples == 8);
    GLuint resolved = bind_new_framebuffer();
    attach_new_renderbuffer(GL_COLOR_ATTACHMENT0);
    glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, WIDTH, HEIGHT);
    make_color_program();
    GLuint buffer = make_buffer(GL_ARRAY_BUFFER, TRIANGLE_SIZE, NULL);
    while (harness_next_frame()) {
        draw_offscreen(framebuffer, buffer);
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, resolved);
        glBlitFramebuffer(0, 0, WIDTH, HEIGHT, 0, 0, WIDTH, HEIGHT, GL_COLOR_BUFFER_BIT,
                          GL_NEAREST);
        glBindFramebuffer(GL_READ_FRAMEBUFFER, resolved);
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
        clear_window();
        glBlitFramebuffer(0, 0, WIDTH, HEIGHT, 0, 0, WIDTH, HEIGHT, GL_COLOR_BUFFER_BIT,
                          GL_NEAREST);
        glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
        harness_swap();
    }
}
