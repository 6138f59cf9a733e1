/* The calls of GStreamer's nveglglessink for each kind of input but CUDA's, which is in cuda.c. */
#include "programs.h"
#include "video.h"

void run_sink_nvmm(void) {
    harness_open_window(2);
    GLuint program = make_texture_program(GL_TEXTURE_EXTERNAL_OES);
    GLuint texture = make_texture(GL_TEXTURE_EXTERNAL_OES, GL_NEAREST);
    NvBufSurface *buffer = video_buffer(NVBUF_COLOR_FORMAT_RGBA);
    sink_prepare_quad();
    while (harness_next_frame()) {
        video_decode(buffer, held_seed(harness.frame));
        glActiveTexture(GL_TEXTURE0);
        glBindTexture(GL_TEXTURE_EXTERNAL_OES, texture);
        PROC(glEGLImageTargetTexture2DOES)(GL_TEXTURE_EXTERNAL_OES, video_map_image(buffer));
        /* The texture keeps the pixels after the handle has gone. */
        require(NvBufSurfaceUnMapEglImage(buffer, 0) == 0);
        glUseProgram(program);
        glUniform1i(glGetUniformLocation(program, "image"), 0);
        sink_draw_quad();
        harness_swap();
    }
    NvBufSurfaceDestroy(buffer);
}

/* An upstream element fills the images from a context that shares nothing with the sink's. */
void run_sink_image(void) {
    harness_open_pbuffer(2);
    EGLContext upstream = harness_create_context(2);
    GLuint sources[2];
    EGLImage images[COUNT(sources)];
    make_texture_program(GL_TEXTURE_2D);
    GLuint texture = make_texture(GL_TEXTURE_2D, GL_NEAREST);
    sink_prepare_quad();
    require(eglMakeCurrent(harness.display, EGL_NO_SURFACE, EGL_NO_SURFACE, upstream));
    for (int i = 0; i < COUNT(sources); i++) {
        sources[i] = make_rgba_texture();
        images[i] = PROC(eglCreateImageKHR)(harness.display, upstream, EGL_GL_TEXTURE_2D_KHR,
                                            (EGLClientBuffer)(uintptr_t)sources[i], NULL);
        require(images[i]);
    }
    while (harness_next_frame()) {
        int slot = harness.frame % COUNT(sources);
        require(eglMakeCurrent(harness.display, EGL_NO_SURFACE, EGL_NO_SURFACE, upstream));
        glBindTexture(GL_TEXTURE_2D, sources[slot]);
        glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE,
                        picture_rgba(harness.frame));
        glFinish();
        require(eglMakeCurrent(harness.display, harness.surface, harness.surface, harness.context));
        glBindTexture(GL_TEXTURE_2D, texture);
        PROC(glEGLImageTargetTexture2DOES)(GL_TEXTURE_2D, images[slot]);
        sink_draw_quad();
        harness_swap();
    }
}

void run_sink_planes(void) {
    harness_open_pbuffer(2);
    GLuint program = make_program(
        textured_vertex_shader, "precision highp float;\n"
                                "uniform sampler2D luma, chroma;\n"
                                "varying vec2 place;\n"
                                "void main() {\n"
                                "    float y = 1.164 * (texture2D(luma, place).r - 16.0 / 255.0);\n"
                                "    vec2 c = texture2D(chroma, place).ra - 128.0 / 255.0;\n"
                                "    gl_FragColor = vec4(y + vec3(1.596 * c.y, -0.391 * c.x - "
                                "0.813 * c.y, 2.018 * c.x), 1);\n"
                                "}\n");
    for (int plane = 0; plane < 2; plane++) {
        glActiveTexture(GL_TEXTURE0 + plane);
        make_texture(GL_TEXTURE_2D, GL_NEAREST);
    }
    sink_prepare_quad();
    while (harness_next_frame()) {
        uint8_t luma[HEIGHT][WIDTH], chroma[HEIGHT / 2][WIDTH];
        picture_fill_nv12(*luma, *chroma, WIDTH, harness.frame);
        glPixelStorei(GL_UNPACK_ALIGNMENT, 2);
        glActiveTexture(GL_TEXTURE0);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_LUMINANCE, WIDTH, HEIGHT, 0, GL_LUMINANCE,
                     GL_UNSIGNED_BYTE, luma);
        glActiveTexture(GL_TEXTURE1);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_LUMINANCE_ALPHA, WIDTH / 2, HEIGHT / 2, 0,
                     GL_LUMINANCE_ALPHA, GL_UNSIGNED_BYTE, chroma);
        glUniform1i(glGetUniformLocation(program, "luma"), 0);
        glUniform1i(glGetUniformLocation(program, "chroma"), 1);
        sink_draw_quad();
        harness_swap();
    }
}
