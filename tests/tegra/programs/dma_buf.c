/* Imported dma-bufs that the CPU goes on writing after they are bound. */
#include "programs.h"
#include <unistd.h>

enum {
    PADDED_PITCH = 128,
    MEMORY_SIZE = PADDED_PITCH * HEIGHT * 2
};

/* The image starts one row into its file, and the descriptor is closed at once. */
static EGLImage import(int fourcc, uint8_t **pixels) {
    int fd;
    *pixels = shared_memory(MEMORY_SIZE, &fd) + PADDED_PITCH;
    // clang-format off
    const EGLAttrib list[] = {
        EGL_WIDTH, WIDTH, EGL_HEIGHT, HEIGHT, EGL_LINUX_DRM_FOURCC_EXT, fourcc,
        EGL_DMA_BUF_PLANE0_FD_EXT, fd,
        EGL_DMA_BUF_PLANE0_OFFSET_EXT, PADDED_PITCH,
        EGL_DMA_BUF_PLANE0_PITCH_EXT, PADDED_PITCH,
        fourcc == FORMAT_NV12 ? EGL_DMA_BUF_PLANE1_FD_EXT : EGL_NONE, fd,
        EGL_DMA_BUF_PLANE1_OFFSET_EXT, PADDED_PITCH * (1 + HEIGHT),
        EGL_DMA_BUF_PLANE1_PITCH_EXT, PADDED_PITCH, EGL_NONE};
    // clang-format on
    EGLImage image = eglCreateImage(harness.display, NULL, EGL_LINUX_DMA_BUF_EXT, NULL, list);
    require(image);
    close(fd);
    return image;
}

void run_dma_buf_formats(void) {
    static const struct {
        int fourcc, pixel_size;
        GLenum target;
    } tiles[] = {{FORMAT_XRGB8888, 4, GL_TEXTURE_2D},
                 {FORMAT_R8, 1, GL_TEXTURE_2D},
                 {FORMAT_GR88, 2, GL_TEXTURE_EXTERNAL_OES},
                 {FORMAT_NV12, 1, GL_TEXTURE_EXTERNAL_OES}};
    GLuint shaders[COUNT(tiles)], textures[COUNT(tiles)];
    uint8_t *pixels[COUNT(tiles)];
    harness_open_pbuffer(3);
    for (int i = 0; i < COUNT(tiles); i++) {
        shaders[i] = make_texture_program(tiles[i].target);
        textures[i] = make_texture(tiles[i].target, GL_NEAREST);
        PROC(glEGLImageTargetTexture2DOES)(tiles[i].target, import(tiles[i].fourcc, &pixels[i]));
    }
    while (harness_next_frame()) {
        for (int i = 0; i < COUNT(tiles); i++) {
            if (tiles[i].fourcc == FORMAT_NV12)
                picture_fill_nv12(pixels[i], pixels[i] + PADDED_PITCH * HEIGHT, PADDED_PITCH,
                                  harness.frame);
            else
                picture_fill(pixels[i], PADDED_PITCH, tiles[i].pixel_size, harness.frame);
            glUseProgram(shaders[i]);
            glBindTexture(tiles[i].target, textures[i]);
            draw_tile(i);
        }
        glFinish();
        harness_swap();
    }
}

/* Twice a frame, the CPU writes a picture, GL draws a triangle over it, and both are blitted. */
void run_dma_buf_renderbuffer(void) {
    harness_open_pbuffer(3);
    uint8_t *pixels;
    GLuint renderbuffer, framebuffer;
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    PROC(glEGLImageTargetRenderbufferStorageOES)(GL_RENDERBUFFER, import(FORMAT_ABGR8888, &pixels));
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, renderbuffer);
    require(glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    make_color_program();
    GLuint buffer = make_buffer(GL_ARRAY_BUFFER, TRIANGLE_SIZE, triangle(200));
    while (harness_next_frame()) {
        clear_window();
        for (int i = 0; i < 2; i++) {
            picture_fill(pixels, PADDED_PITCH, 4, harness.frame + i * SECOND_PICTURE);
            glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
            glViewport(0, 0, 8, 8);
            draw_triangle(buffer);
            glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
            glBlitFramebuffer(0, 0, WIDTH, HEIGHT, i * WIDTH, WINDOW_HEIGHT, (i + 1) * WIDTH,
                              HEIGHT, GL_COLOR_BUFFER_BIT, GL_NEAREST);
            glFinish();
            require(pixels[0] == picture_value(200, 0, 0, 0));
        }
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
        harness_swap();
    }
}
