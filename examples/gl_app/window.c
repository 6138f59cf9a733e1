#include "window.h"

#define GLFW_INCLUDE_NONE
#include <EGL/eglext.h>
#include <GLFW/glfw3.h>
#include <stdio.h>
#include <string.h>

static void report_glfw_error(int code, const char *description) {
    (void)code;
    fprintf(stderr, "gl_app: %s. Try --headless.\n", description);
}

static bool open_glfw(struct window *window) {
    glfwSetErrorCallback(report_glfw_error);
    if (!glfwInit()) {
        return false;
    }
    glfwWindowHint(GLFW_CLIENT_API, GLFW_OPENGL_ES_API);
    glfwWindowHint(GLFW_CONTEXT_CREATION_API, GLFW_EGL_CONTEXT_API);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_RESIZABLE, GLFW_FALSE);
    window->glfw = glfwCreateWindow(WINDOW_WIDTH, WINDOW_HEIGHT, "gl_app", NULL, NULL);
    if (!window->glfw) {
        glfwTerminate();
        return false;
    }
    glfwMakeContextCurrent(window->glfw);
    glfwSwapInterval(1);
    glfwGetFramebufferSize(window->glfw, &window->width, &window->height);
    return true;
}

// Mesa has a surfaceless platform; NVIDIA's drivers have a device platform instead.
static EGLDisplay open_headless_display(void) {
    const char *extensions = eglQueryString(EGL_NO_DISPLAY, EGL_EXTENSIONS);
    if (extensions && strstr(extensions, "EGL_MESA_platform_surfaceless")) {
        EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
        if (eglInitialize(display, NULL, NULL)) {
            return display;
        }
    }
    PFNEGLQUERYDEVICESEXTPROC query_devices =
        (PFNEGLQUERYDEVICESEXTPROC)eglGetProcAddress("eglQueryDevicesEXT");
    EGLDeviceEXT device;
    EGLint count = 0;
    if (!query_devices || !query_devices(1, &device, &count) || count == 0) {
        return EGL_NO_DISPLAY;
    }
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    return eglInitialize(display, NULL, NULL) ? display : EGL_NO_DISPLAY;
}

static bool open_pbuffer(struct window *window) {
    // clang-format off
    static const EGLint wanted[] = {
        EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_ES3_BIT,
        EGL_RED_SIZE, 8, EGL_GREEN_SIZE, 8, EGL_BLUE_SIZE, 8, EGL_ALPHA_SIZE, 8, EGL_NONE};
    // clang-format on
    static const EGLint size[] = {EGL_WIDTH, WINDOW_WIDTH, EGL_HEIGHT, WINDOW_HEIGHT, EGL_NONE};
    static const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    EGLConfig config;
    EGLint count = 0;
    window->display = open_headless_display();
    if (eglChooseConfig(window->display, wanted, &config, 1, &count) && count == 1) {
        window->pbuffer = eglCreatePbufferSurface(window->display, config, size);
        EGLContext context = eglCreateContext(window->display, config, EGL_NO_CONTEXT, version);
        if (window->pbuffer && context &&
            eglMakeCurrent(window->display, window->pbuffer, window->pbuffer, context)) {
            return true;
        }
    }
    fprintf(stderr, "gl_app: EGL gave no OpenGL ES 3 pbuffer. Check the driver with eglinfo.\n");
    return false;
}

bool window_init(struct window *window, bool headless) {
    *window = (struct window){.width = WINDOW_WIDTH, .height = WINDOW_HEIGHT};
    return headless ? open_pbuffer(window) : open_glfw(window);
}

void window_finish(struct window *window) {
    if (window->glfw) {
        glfwTerminate();
    } else if (window->display) {
        eglMakeCurrent(window->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglTerminate(window->display);
    }
}

bool window_present(struct window *window) {
    if (!window->glfw) {
        return eglSwapBuffers(window->display, window->pbuffer);
    }
    glfwSwapBuffers(window->glfw);
    glfwPollEvents();
    return !glfwWindowShouldClose(window->glfw) &&
           glfwGetKey(window->glfw, GLFW_KEY_ESCAPE) != GLFW_PRESS;
}
