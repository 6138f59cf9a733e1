/* The calls of the Multimedia API's NvEglRenderer: decoded NV12, stretched over the window. */
#include "programs.h"
#include "video.h"

static const char vertex_shader[] = "attribute vec4 corner;\n"
                                    "varying vec2 place;\n"
                                    "void main() {\n"
                                    "    place = corner.zw;\n"
                                    "    gl_Position = vec4(corner.xy, 0, 1);\n"
                                    "}\n";
static const char fragment_shader[] = "#extension GL_OES_EGL_image_external : require\n"
                                      "precision mediump float;\n"
                                      "uniform samplerExternalOES video;\n"
                                      "varying vec2 place;\n"
                                      "void main() { gl_FragColor = texture2D(video, place); }\n";

static void prepare(void) {
    static const GLfloat corners[][4] = {{-1, -1, 0, 1}, {-1, 1, 0, 0}, {1, 1, 1, 0},
                                         {-1, -1, 0, 1}, {1, 1, 1, 0},  {1, -1, 1, 1}};
    GLuint program = glCreateProgram();
    glEnable(GL_SCISSOR_TEST);
    /* The lengths count the final NUL. */
    glAttachShader(program, compile(GL_VERTEX_SHADER, vertex_shader, sizeof vertex_shader));
    glAttachShader(program, compile(GL_FRAGMENT_SHADER, fragment_shader, sizeof fragment_shader));
    link_and_use(program);
    make_buffer(GL_ARRAY_BUFFER, sizeof corners, corners);
    GLuint corner = glGetAttribLocation(program, "corner");
    glEnableVertexAttribArray(corner);
    glVertexAttribPointer(corner, 4, GL_FLOAT, GL_FALSE, 0, NULL);
    glActiveTexture(GL_TEXTURE0);
    glUniform1i(glGetUniformLocation(program, "misnamed_sampler"), 0);
    glViewport(0, 0, WINDOW_WIDTH, WINDOW_HEIGHT);
    glScissor(0, 0, WINDOW_WIDTH, WINDOW_HEIGHT);
}

void run_nveglrenderer(void) {
    /* Before any display exists. */
    PFNEGLCREATESYNCKHRPROC create_sync = PROC(eglCreateSyncKHR);
    PFNEGLCLIENTWAITSYNCKHRPROC wait_sync = PROC(eglClientWaitSyncKHR);
    PFNEGLDESTROYSYNCKHRPROC destroy_sync = PROC(eglDestroySyncKHR);
    PFNGLEGLIMAGETARGETTEXTURE2DOESPROC target_texture = PROC(glEGLImageTargetTexture2DOES);
    harness_open_window(2);
    prepare();
    GLuint texture;
    glGenTextures(1, &texture);
    NvBufSurface *buffers[3];
    for (int i = 0; i < COUNT(buffers); i++)
        buffers[i] = video_buffer(NVBUF_COLOR_FORMAT_NV12);

    while (harness_next_frame()) {
        NvBufSurface *buffer = buffers[harness.frame % COUNT(buffers)];
        video_decode(buffer, harness.frame);
        EGLImage image = video_map_image(buffer);
        glActiveTexture(GL_TEXTURE0);
        glBindTexture(GL_TEXTURE_EXTERNAL_OES, texture);
        target_texture(GL_TEXTURE_EXTERNAL_OES, image);
        glDrawArrays(GL_TRIANGLES, 0, 6);
        EGLSyncKHR sync = create_sync(harness.display, EGL_SYNC_FENCE_KHR, NULL);
        require(sync);
        harness_swap();
        require(eglGetError() == EGL_SUCCESS);
        require(wait_sync(harness.display, sync, EGL_SYNC_FLUSH_COMMANDS_BIT_KHR, EGL_FOREVER_KHR));
        require(destroy_sync(harness.display, sync));
        require(NvBufSurfaceUnMapEglImage(buffer, 0) == 0);
    }
    for (int i = 0; i < COUNT(buffers); i++)
        NvBufSurfaceDestroy(buffers[i]);
}
