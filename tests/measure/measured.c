/* Four frames whose draws are known, for the tests of times, stacks and draw results.
 * An argument adds to each frame: "thread", "multi", "many", "clock", "read", "filter" or "crash".
 *
 *   draw 0-2  clear three targets: RGBA8, RGBA16F and R32UI
 *   draw 3    fills the left half of all three
 *   draw 4-5  clear and draw into a depth buffer alone
 *   draw 6-7  clear and draw into four samples
 *   draw 8    clears the window
 *   draw 9    shows the first target there
 *   draw 10   draws over its bottom left quarter, in 4 instances */
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl31.h>
#include <GLES2/gl2ext.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define SIZE 64

static EGLDisplay display;
static EGLConfig config;
static GLuint targets, depth, samples, painter, queries[2];
static const char *extra = "";

static bool wants(const char *name) {
    return strcmp(extra, name) == 0;
}

static EGLSurface make_current(void) {
    EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT,
                                          (EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE});
    EGLSurface surface = eglCreatePbufferSurface(
        display, config, (EGLint[]){EGL_WIDTH, SIZE, EGL_HEIGHT, SIZE, EGL_NONE});
    eglMakeCurrent(display, surface, surface, context);
    return surface;
}

static void add_shader(GLenum stage, const char *body) {
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 2, (const char *[]){"#version 310 es\nprecision highp float;\n", body},
                   NULL);
    glCompileShader(shader);
    glAttachShader(painter, shader);
}

static GLuint add_framebuffer(int sample_count, int count, const GLenum *formats,
                              const GLenum *points) {
    GLuint framebuffer, image;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    for (int i = 0; i < count; i++) {
        glGenRenderbuffers(1, &image);
        glBindRenderbuffer(GL_RENDERBUFFER, image);
        glRenderbufferStorageMultisample(GL_RENDERBUFFER, sample_count, formats[i], SIZE, SIZE);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, points[i], GL_RENDERBUFFER, image);
    }
    return framebuffer;
}

static void set_up(void) {
    const GLenum colors[] = {GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1, GL_COLOR_ATTACHMENT2};
    painter = glCreateProgram();
    add_shader(GL_VERTEX_SHADER,
               "layout(location = 0) uniform vec3 box;\n"
               "void main() { gl_Position = vec4(vec2(gl_VertexID & 1, gl_VertexID >> 1 & 1)"
               " * box.xy * 2.0 - 1.0, box.z, 1); }");
    add_shader(GL_FRAGMENT_SHADER,
               "layout(location = 1) uniform vec4 color;\n"
               "layout(location = 0) out vec4 plain; layout(location = 1) out vec4 bright;\n"
               "layout(location = 2) out highp uint whole;\n"
               "void main() { plain = vec4(color.rgb, 1); bright = vec4(8.0 * color.a); whole = "
               "70000u; }");
    glLinkProgram(painter);
    glUseProgram(painter);
    targets = add_framebuffer(0, 3, (GLenum[]){GL_RGBA8, GL_RGBA16F, GL_R32UI}, colors);
    glDrawBuffers(3, colors);
    depth =
        add_framebuffer(0, 1, (GLenum[]){GL_DEPTH_COMPONENT24}, (GLenum[]){GL_DEPTH_ATTACHMENT});
    samples = add_framebuffer(4, 1, (GLenum[]){GL_RGBA8}, colors);
    glGenQueries(2, queries);
}

static inline __attribute__((always_inline)) void paint(float width, float red) {
    glUniform3f(0, width, 1, 0.5f);
    glUniform4f(1, red / 255, 0.2f, 0.4f, 0.5f);
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4); /* the inlined draw */
}

static __attribute__((noinline)) void draw_offscreen(void) {
    glBindFramebuffer(GL_FRAMEBUFFER, targets);
    glClearBufferfv(GL_COLOR, 0, (GLfloat[]){0, 0, 1, 1});
    glClearBufferfv(GL_COLOR, 1, (GLfloat[4]){0});
    glClearBufferuiv(GL_COLOR, 2, (GLuint[4]){0});
    paint(0.5f, 100); /* the first caller */
    glBindFramebuffer(GL_FRAMEBUFFER, depth);
    glEnable(GL_DEPTH_TEST);
    glClear(GL_DEPTH_BUFFER_BIT);
    paint(0.5f, 0);
    glDisable(GL_DEPTH_TEST);
    glBindFramebuffer(GL_FRAMEBUFFER, samples);
    glClear(GL_COLOR_BUFFER_BIT);
    paint(0.5f, 200);
}

static void *load(void *unused) {
    pthread_setname_np(pthread_self(), "loader");
    printf("loader %d\n", gettid());
    make_current();
    glClear(GL_COLOR_BUFFER_BIT);
    eglDestroyContext(display, eglGetCurrentContext());
    glClear(GL_COLOR_BUFFER_BIT);
    eglReleaseThread();
    return unused;
}

/* Calls close together, each after a reading of the clock. */
static void print_clock(void) {
    static struct timespec readings[5000];
    for (int i = 0; i < 5000; i++) {
        clock_gettime(CLOCK_MONOTONIC, &readings[i]);
        glDepthFunc(GL_LESS);
    }
    for (int i = 0; i < 5000; i++)
        printf("clock %ld%09ld\n", (long)readings[i].tv_sec, readings[i].tv_nsec);
}

static void add_extra(void) {
    pthread_t thread;
    GLubyte pixel[4];
    if (wants("thread") && pthread_create(&thread, NULL, load, NULL) == 0)
        pthread_join(thread, NULL);
    if (wants("multi"))
        ((PFNGLMULTIDRAWARRAYSEXTPROC)eglGetProcAddress("glMultiDrawArraysEXT"))(
            GL_TRIANGLES, (GLint[]){0, 1}, (GLsizei[]){3, 3}, 2);
    for (int i = 0; wants("many") && i < 5000; i++)
        glDrawArrays(GL_TRIANGLES, 0, 2);
    if (wants("clock"))
        print_clock();
    if (wants("read"))
        glReadPixels(1, SIZE - 1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
    if (wants("filter")) {
        glBindFramebuffer(GL_READ_FRAMEBUFFER, targets);
        glBlitFramebuffer(SIZE / 2 - 1, 0, SIZE / 2 + 2, 1, 0, 0, SIZE - 3, SIZE,
                          GL_COLOR_BUFFER_BIT, GL_LINEAR);
    }
    if (wants("crash"))
        glDrawArrays(GL_POINTS, 0, 666); /* the fatal draw */
}

static void draw_frame(void) {
    GLint current = 0;
    GLuint passed = 0;
    glBeginQuery(GL_TIME_ELAPSED_EXT, queries[0]);
    draw_offscreen();
    glBeginQuery(GL_ANY_SAMPLES_PASSED, queries[1]);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glClear(GL_COLOR_BUFFER_BIT);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, targets);
    glBlitFramebuffer(0, 0, SIZE, SIZE, 0, 0, SIZE, SIZE, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    glEndQuery(GL_ANY_SAMPLES_PASSED);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glUniform3f(0, 0.5f, 0.5f, 0);
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, 4);
    add_extra();
    glEnable(GL_TEXTURE_2D); /* the error */
    nanosleep(&(struct timespec){0, 20000000}, NULL);
    glLineWidth(1);
    glGetQueryiv(GL_TIME_ELAPSED_EXT, GL_CURRENT_QUERY, &current);
    glEndQuery(GL_TIME_ELAPSED_EXT);
    glGetQueryObjectuiv(queries[1], GL_QUERY_RESULT, &passed);
    printf("own query %d, passed %u, error %#x\n", current == (GLint)queries[0], passed,
           glGetError());
}

int main(int argc, char **argv) {
    EGLint count;
    extra = argc > 1 ? argv[1] : "";
    display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    eglInitialize(display, NULL, NULL);
    eglChooseConfig(display,
                    (EGLint[]){EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                               EGL_OPENGL_ES3_BIT, EGL_BUFFER_SIZE, 24, EGL_NONE},
                    &config, 1, &count);
    EGLSurface surface = make_current();
    set_up();
    for (int frame = 0; frame < 4; frame++) {
        GLint disjoint = 0;
        draw_frame();
        /* Not in every frame, so that the flag must last from one to another. */
        if (frame % 2) {
            glGetIntegerv(GL_GPU_DISJOINT_EXT, &disjoint);
            printf("frame %d disjoint %d\n", frame, disjoint);
        }
        eglSwapBuffers(display, surface);
    }
    return 0;
}
