/* Runs one of the workloads. It writes to the file "times" each frame's microseconds on one line,
 * and on the next its own peak memory and its parent's in KiB. Settings:
 *   run=NAME        the workload
 *   count=N         frames
 *   target=pbuffer  draw without a window
 *   gate=1          draw nothing until the file "go" exists
 *   status=N        the exit status */
#include "../programs/setting.h"
#include "peak_memory.h"
#include "workloads.h"
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl3.h>
#include <X11/Xlib.h>
#include <time.h>

static EGLSurface make_surface(const struct workload *workload, Display *x11, EGLDisplay display,
                               EGLConfig config) {
    const EGLint size[] = {EGL_WIDTH, workload->width, EGL_HEIGHT, workload->height, EGL_NONE};
    if (!x11)
        return eglCreatePbufferSurface(display, config, size);
    Window window = XCreateSimpleWindow(x11, DefaultRootWindow(x11), 0, 0, (unsigned)size[1],
                                        (unsigned)size[3], 0, 0, 0);
    XMapWindow(x11, window);
    XSync(x11, False);
    return eglCreateWindowSurface(display, config, window, NULL);
}

static void open_target(const struct workload *workload) {
    bool has_window = !setting_is("target", "pbuffer");
    Display *x11 = has_window ? XOpenDisplay(NULL) : NULL;
    require(x11 || !has_window, "XOpenDisplay");
    EGLDisplay display =
        x11 ? eglGetDisplay(x11) : eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    const EGLint wanted[] = {EGL_SURFACE_TYPE,
                             x11 ? EGL_WINDOW_BIT : EGL_PBUFFER_BIT,
                             EGL_RENDERABLE_TYPE,
                             EGL_OPENGL_ES3_BIT,
                             EGL_BUFFER_SIZE,
                             24,
                             EGL_DEPTH_SIZE,
                             24,
                             EGL_STENCIL_SIZE,
                             8,
                             EGL_NONE};
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    EGLConfig config;
    EGLint count = 0;
    require(eglInitialize(display, NULL, NULL), "eglInitialize");
    require(eglChooseConfig(display, wanted, &config, 1, &count) && count, "eglChooseConfig");
    EGLSurface surface = make_surface(workload, x11, display, config);
    require(eglMakeCurrent(display, surface, surface,
                           eglCreateContext(display, config, EGL_NO_CONTEXT, version)),
            "eglMakeCurrent");
    eglSwapInterval(display, 0);
}

static long long now_us(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000LL + time.tv_nsec / 1000;
}

int main(int argc, char **argv) {
    (void)argc;
    settings_init(argv);
    const struct workload *workload = workloads;
    while (workload->name && !setting_is("run", workload->name))
        workload++;
    require(workload->name, "choosing a workload with run=NAME");
    FILE *times = fopen("times", "w");
    require(times, "writing times");
    open_target(workload);
    workload->prepare();
    while (setting_is("gate", "1") && access("go", F_OK) != 0)
        usleep(5000);
    EGLDisplay display = eglGetCurrentDisplay();
    EGLSurface surface = eglGetCurrentSurface(EGL_DRAW);
    for (int frame = 0, count = setting_number("count", 110); frame < count; frame++) {
        long long start = now_us();
        workload->draw(frame);
        eglSwapBuffers(display, surface);
        fprintf(times, "%lld ", now_us() - start);
    }
    require(!glGetError(), "drawing");
    fprintf(times, "\n%ld %ld\n", peak_memory_kib(getpid()), peak_memory_kib(getppid()));
    fclose(times);
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglTerminate(display);
    return setting_number("status", 0);
}
