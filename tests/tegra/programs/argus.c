/* The calls of the Argus camera samples: the stream preview, and the pool of EGLImages. */
#include "programs.h"
#include "video.h"

/* The samples keep their text overlay on the last attributes and texture unit. */
enum {
    OVERLAY_POSITION = 14,
    OVERLAY_COORDINATE = 15,
    OVERLAY_UNIT = 15
};

static const char preview_vertex[] = "#version 300 es\n"
                                     "in layout(location = 0) vec2 corner;\n"
                                     "out vec2 place;\n"
                                     "void main() {\n"
                                     "    place = vec2(corner.x, 1.0 - corner.y);\n"
                                     "    gl_Position = vec4(corner * 2.0 - 1.0, 0.0, 1.0);\n"
                                     "}\n";
static const char preview_fragment[] = "#version 300 es\n"
                                       "#extension GL_OES_EGL_image_external : require\n"
                                       "precision highp float;\n"
                                       "uniform samplerExternalOES camera;\n"
                                       "in vec2 place;\n"
                                       "out vec4 color;\n"
                                       "void main() { color = texture2D(camera, place); }\n";
static const char overlay_vertex[] = "#version 300 es\n"
                                     "in layout(location = 14) vec2 corner;\n"
                                     "in layout(location = 15) vec2 glyph;\n"
                                     "out vec2 place;\n"
                                     "void main() {\n"
                                     "    place = glyph;\n"
                                     "    gl_Position = vec4(corner, 0.0, 1.0);\n"
                                     "}\n";
static const char overlay_fragment[] =
    "#version 300 es\n"
    "precision highp float;\n"
    "uniform sampler2D font;\n"
    "in vec2 place;\n"
    "out vec4 color;\n"
    "void main() { color = vec4(texture(font, place).rrr, 1); }\n";

/* The shaders are deleted before the link. */
static GLuint make_argus_program(const char *vertex, const char *fragment) {
    GLuint program = glCreateProgram();
    GLuint shaders[] = {compile(GL_VERTEX_SHADER, vertex, 0),
                        compile(GL_FRAGMENT_SHADER, fragment, 0)};
    for (int i = 0; i < COUNT(shaders); i++) {
        glAttachShader(program, shaders[i]);
        glDeleteShader(shaders[i]);
    }
    link_and_use(program);
    return program;
}

static GLuint make_overlay(void) {
    uint8_t font[HEIGHT][32];
    picture_fill(*font, sizeof *font, 1, 0);
    GLuint program = make_argus_program(overlay_vertex, overlay_fragment);
    glUniform1i(glGetUniformLocation(program, "font"), OVERLAY_UNIT);
    glActiveTexture(GL_TEXTURE0 + OVERLAY_UNIT);
    make_texture(GL_TEXTURE_2D, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RED, WIDTH, HEIGHT, 0, GL_RED, GL_UNSIGNED_BYTE, font);
    glActiveTexture(GL_TEXTURE0);
    return program;
}

static void draw_overlay(GLuint program) {
    GLint previous;
    glGetIntegerv(GL_CURRENT_PROGRAM, &previous);
    glUseProgram(program);
    choose_tile(3);
    glVertexAttribPointer(OVERLAY_POSITION, 2, GL_FLOAT, GL_FALSE, 0, quad_positions);
    glVertexAttribPointer(OVERLAY_COORDINATE, 2, GL_FLOAT, GL_FALSE, 0, quad_coordinates);
    glEnableVertexAttribArray(OVERLAY_POSITION);
    glEnableVertexAttribArray(OVERLAY_COORDINATE);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
    glUseProgram(previous);
}

static void prepare_preview(void) {
    static const GLfloat corners[] = {1, 0, 1, 1, 0, 0, 0, 1};
    make_argus_program(preview_vertex, preview_fragment);
    glVertexAttribPointer(0, 2, GL_FLOAT, GL_FALSE, 0, corners);
    glEnableVertexAttribArray(0);
}

static void acquire_if_new(EGLStreamKHR stream) {
    EGLint state;
    require(PROC(eglQueryStreamKHR)(harness.display, stream, EGL_STREAM_STATE_KHR, &state));
    if (state == EGL_STREAM_STATE_NEW_FRAME_AVAILABLE_KHR)
        require(PROC(eglStreamConsumerAcquireKHR)(harness.display, stream));
}

/* Two cameras. The second delivers nothing while held_seed holds. */
void run_argus_preview(void) {
    harness_open_window(3);
    GLuint overlay = make_overlay(), textures[2];
    EGLStreamKHR streams[2];
    prepare_preview();
    glGenTextures(2, textures);
    for (int i = 0; i < 2; i++) {
        streams[i] = PROC(eglCreateStreamKHR)(harness.display, NULL);
        glBindTexture(GL_TEXTURE_EXTERNAL_OES, textures[i]);
        require(PROC(eglStreamConsumerGLTextureExternalKHR)(harness.display, streams[i]));
    }
    while (harness_next_frame()) {
        const struct stand_in *board = harness_stand_in();
        require(board->camera_present(streams[0], WIDTH, HEIGHT, picture_rgba(harness.frame)));
        if (held_seed(harness.frame) == harness.frame)
            require(board->camera_present(streams[1], WIDTH, HEIGHT,
                                          picture_rgba(harness.frame + SECOND_PICTURE)));
        for (int i = 0; i < 2; i++)
            acquire_if_new(streams[i]);
        clear_window();
        for (int i = 0; i < 2; i++) {
            choose_tile(i);
            glBindTexture(GL_TEXTURE_EXTERNAL_OES, textures[i]);
            glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
        }
        draw_overlay(overlay);
        harness_swap();
    }
    for (int i = 0; i < 2; i++)
        require(PROC(eglDestroyStreamKHR)(harness.display, streams[i]));
}

void run_argus_images(void) {
    harness_open_window(3);
    prepare_preview();
    make_texture(GL_TEXTURE_EXTERNAL_OES, GL_NEAREST);
    NvBufSurface *pool[2];
    EGLImage images[COUNT(pool)];
    for (int i = 0; i < COUNT(pool); i++) {
        pool[i] = video_buffer(NVBUF_COLOR_FORMAT_NV12);
        images[i] = video_map_image(pool[i]);
    }
    while (harness_next_frame()) {
        int slot = harness.frame % COUNT(pool);
        video_decode(pool[slot], held_seed(harness.frame));
        EGLSyncKHR filled = PROC(eglCreateSyncKHR)(harness.display, EGL_SYNC_FENCE_KHR, NULL);
        require(PROC(eglWaitSyncKHR)(harness.display, filled, 0));
        PROC(glEGLImageTargetTexture2DOES)(GL_TEXTURE_EXTERNAL_OES, images[slot]);
        clear_window();
        choose_tile(0);
        glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
        EGLSyncKHR released = PROC(eglCreateSyncKHR)(harness.display, EGL_SYNC_FENCE_KHR, NULL);
        harness_swap();
        require(PROC(eglClientWaitSyncKHR)(harness.display, released, 0, EGL_FOREVER_KHR));
        require(PROC(eglDestroySyncKHR)(harness.display, filled));
        require(PROC(eglDestroySyncKHR)(harness.display, released));
    }
}
