/* Immediate mode, for scripts/benchmark-cost.py. It prints each frame's CPU time in microseconds.
 * Settings:
 *   count=N     frames
 *   vertices=N  in each frame, each with a colour and a normal
 *   block=N     vertices in each block
 *   list=1      compile them into a display list in each frame, and call that */
#include "../programs/setting.h"
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <stdio.h>
#include <time.h>

#define SIDE 256

static long cpu_microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static void draw(int vertices, int block, int frame) {
    for (int first = 0; first < vertices; first += block) {
        glBegin(GL_QUADS);
        for (int i = first; i < first + block; i++) {
            int cell = i / 4 + frame;
            glColor3ub((GLubyte)cell, (GLubyte)i, 200);
            glNormal3f(0, 0, 1);
            glVertex2f((float)(cell % SIDE + (i % 4 == 1 || i % 4 == 2)),
                       (float)(cell / SIDE % SIDE + (i % 4 > 1)));
        }
        glEnd();
    }
}

int main(int argc, char **argv) {
    (void)argc;
    settings_init(argv);
    EGLDeviceEXT device;
    EGLConfig config;
    EGLint count;
    ((PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT"))(1, &device, &count);
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    eglInitialize(display, NULL, NULL);
    eglBindAPI(EGL_OPENGL_API);
    eglChooseConfig(display,
                    (EGLint[]){EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                               EGL_OPENGL_BIT, EGL_RED_SIZE, 8, EGL_ALPHA_SIZE, 8, EGL_NONE},
                    &config, 1, &count);
    EGLSurface surface = eglCreatePbufferSurface(
        display, config, (EGLint[]){EGL_WIDTH, SIDE, EGL_HEIGHT, SIDE, EGL_NONE});
    require(eglMakeCurrent(display, surface, surface,
                           eglCreateContext(display, config, EGL_NO_CONTEXT, NULL)),
            "a compatibility context");
    glOrtho(0, SIDE, 0, SIDE, -1, 1);
    bool uses_list = setting_is("list", "1");
    for (int frame = 0; frame < setting_number("count", 10); frame++) {
        long start = cpu_microseconds();
        glClear(GL_COLOR_BUFFER_BIT);
        if (uses_list)
            glNewList(1, GL_COMPILE);
        draw(setting_number("vertices", 100000), setting_number("block", 4), frame);
        if (uses_list) {
            glEndList();
            glCallList(1);
        }
        glFinish();
        eglSwapBuffers(display, surface);
        printf("%ld\n", cpu_microseconds() - start);
    }
    return 0;
}
