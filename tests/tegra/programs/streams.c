/* Surfaces that produce for an EGLStream. */
#include "programs.h"

static EGLSurface create_producer(EGLStreamKHR stream, int width, int height) {
    const EGLint size[] = {EGL_WIDTH, width, EGL_HEIGHT, height, EGL_NONE};
    EGLSurface surface =
        PROC(eglCreateStreamProducerSurfaceKHR)(harness.display, harness.config, stream, size);
    require(surface);
    return surface;
}

static void draw_picture(int tile, int seed) {
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE,
                    picture_rgba(seed));
    draw_tile(tile);
}

/* Straight to the screen, as Qt's eglfs does on an EGLDevice. */
void run_stream_output(void) {
    harness_open_display(harness_device_display(), EGL_STREAM_BIT_KHR);
    EGLOutputLayerEXT layer;
    EGLint count = 0;
    require(PROC(eglGetOutputLayersEXT)(harness.display, NULL, &layer, 1, &count) && count == 1);
    EGLStreamKHR stream = PROC(eglCreateStreamKHR)(harness.display, NULL);
    require(PROC(eglStreamConsumerOutputEXT)(harness.display, stream, layer));
    harness_start(create_producer(stream, WINDOW_WIDTH, WINDOW_HEIGHT), 2);
    make_texture_program(GL_TEXTURE_2D);
    make_rgba_texture();
    while (harness_next_frame()) {
        clear_window();
        draw_picture(0, harness.frame);
        harness_swap();
        EGLuint64KHR shown = 0;
        require(
            PROC(eglQueryStreamu64KHR)(harness.display, stream, EGL_CONSUMER_FRAME_KHR, &shown));
        require(shown == (EGLuint64KHR)harness.frame + 1);
    }
}

/* A second context queues two pictures a frame. Each is acquired, drawn and released. */
void run_stream_texture(void) {
    const EGLint size[] = {EGL_WIDTH, WINDOW_WIDTH, EGL_HEIGHT, WINDOW_HEIGHT, EGL_NONE};
    const EGLint fifo[] = {EGL_STREAM_FIFO_LENGTH_KHR, 4, EGL_CONSUMER_ACQUIRE_TIMEOUT_USEC_KHR,
                           5000000, EGL_NONE};
    harness_open_display(harness_device_display(), EGL_PBUFFER_BIT | EGL_STREAM_BIT_KHR);
    harness_start(eglCreatePbufferSurface(harness.display, harness.config, size), 3);
    make_texture_program(GL_TEXTURE_EXTERNAL_OES);
    make_texture(GL_TEXTURE_EXTERNAL_OES, GL_NEAREST);
    EGLStreamKHR stream = PROC(eglCreateStreamKHR)(harness.display, fifo);
    require(PROC(eglStreamConsumerGLTextureExternalAttribsNV)(harness.display, stream, NULL));

    EGLSurface producer = create_producer(stream, WIDTH, HEIGHT);
    EGLContext producer_context = harness_create_context(3);
    require(eglMakeCurrent(harness.display, producer, producer, producer_context));
    make_texture_program(GL_TEXTURE_2D);
    make_rgba_texture();
    while (harness_next_frame()) {
        require(eglMakeCurrent(harness.display, producer, producer, producer_context));
        for (int i = 0; i < 2; i++) {
            draw_picture(2, harness.frame + i * SECOND_PICTURE);
            require(eglSwapBuffers(harness.display, producer));
        }
        require(eglMakeCurrent(harness.display, harness.surface, harness.surface, harness.context));
        clear_window();
        for (int i = 0; i < 2; i++) {
            require(PROC(eglStreamConsumerAcquireKHR)(harness.display, stream));
            draw_tile(i);
            require(PROC(eglStreamConsumerReleaseKHR)(harness.display, stream));
        }
        draw_tile(2);
        harness_swap();
    }
}

/* NVIDIA's name for a call that the headers know by Khronos's. */
#define NVIDIAS(stem, suffix) ((__typeof__(stem##KHR) *)harness_load(#stem #suffix))

/* Luma on unit 1 and chroma on unit 2, while unit 0 is the active one. */
void run_stream_planes(void) {
    // clang-format off
    const EGLAttrib fifo[] = {EGL_STREAM_FIFO_LENGTH_KHR, 2, EGL_NONE}, planes[] = {
        EGL_COLOR_BUFFER_TYPE, EGL_YUV_BUFFER_EXT, EGL_YUV_NUMBER_OF_PLANES_EXT, 2,
        EGL_YUV_PLANE0_TEXTURE_UNIT_NV, 1, EGL_YUV_PLANE1_TEXTURE_UNIT_NV, 2, EGL_NONE};
    // clang-format on
    harness_open_window(3);
    GLuint program = make_program(textured_vertex_shader,
                                  "#extension GL_OES_EGL_image_external : require\n"
                                  "uniform highp samplerExternalOES luma, chroma;\n"
                                  "varying highp vec2 place;\n"
                                  "void main() { gl_FragColor = vec4(texture2D(luma, place).r,\n"
                                  "    texture2D(chroma, place).rg, 1); }\n");
    for (int unit = 1; unit <= 2; unit++) {
        glActiveTexture(GL_TEXTURE0 + unit);
        make_texture(GL_TEXTURE_EXTERNAL_OES, GL_NEAREST);
        glUniform1i(glGetUniformLocation(program, unit == 1 ? "luma" : "chroma"), unit);
    }
    glActiveTexture(GL_TEXTURE0);
    EGLStreamKHR stream = NVIDIAS(eglCreateStreamAttrib, NV)(harness.display, fifo);
    require(PROC(eglStreamConsumerGLTextureExternalAttribsNV)(harness.display, stream, planes));
    while (harness_next_frame()) {
        EGLAttrib latency = 0;
        require(NVIDIAS(eglSetStreamAttrib, NV)(harness.display, stream,
                                                EGL_CONSUMER_LATENCY_USEC_KHR, harness.frame));
        require(NVIDIAS(eglQueryStreamAttrib, NV)(harness.display, stream,
                                                  EGL_CONSUMER_LATENCY_USEC_KHR, &latency) &&
                latency == harness.frame);
        require(
            harness_stand_in()->camera_present(stream, WIDTH, HEIGHT, picture_rgba(harness.frame)));
        require((harness.frame % 2 ? NVIDIAS(eglStreamConsumerAcquireAttrib, NV)
                                   : NVIDIAS(eglStreamConsumerAcquireAttrib, EXT))(
            harness.display, stream, (const EGLAttrib[]){EGL_NONE}));
        clear_window();
        draw_tile(0);
        require(NVIDIAS(eglStreamConsumerReleaseAttrib, NV)(harness.display, stream, NULL));
        harness_swap();
    }
}
