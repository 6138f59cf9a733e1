/* Prints what the driver says about itself, and the first names and locations that it hands out. */
#include "programs.h"
#include <stdio.h>

void run_describe(void) {
    harness_open_pbuffer(3);
    GLuint program = make_texture_program(GL_TEXTURE_2D);
    GLuint texture = make_rgba_texture();
    GLint bound, samples, count;
    glGetIntegerv(GL_TEXTURE_BINDING_2D, &bound);
    require(bound == (GLint)texture);
    glGetIntegerv(GL_MAX_SAMPLES, &samples);
    glGetIntegerv(GL_NUM_EXTENSIONS, &count);
    printf("vendor: %s\nrenderer: %s\nversion: %s\n", glGetString(GL_VENDOR),
           glGetString(GL_RENDERER), glGetString(GL_VERSION));
    printf("texture: %u\nlocation: %d\nsamples: %d\n", texture,
           glGetUniformLocation(program, "gain"), samples);
    printf("egl extensions: %s\ngl extensions: %s\nindexed extensions:",
           eglQueryString(harness.display, EGL_EXTENSIONS), glGetString(GL_EXTENSIONS));
    for (int i = 0; i < count; i++)
        printf(" %s", glGetStringi(GL_EXTENSIONS, i));
    puts("");
    while (harness_next_frame()) {
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE,
                        picture_rgba(harness.frame));
        clear_window();
        draw_tile(0);
        harness_swap();
    }
}
