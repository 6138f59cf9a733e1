/* usage: table_program --list | state | FORMAT. Prepares in frame 0 and draws in frame 1. */
#include "tests/tables/tables.h"
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <string.h>

static api_function lookup(const char *name) {
    return eglGetProcAddress(name);
}

int main(int argc, char **argv) {
    if (argc != 2 || strcmp(argv[1], "--list") == 0) {
        formats_list();
        return 0;
    }
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    EGLConfig config;
    EGLint count;
    eglInitialize(display, NULL, NULL);
    eglChooseConfig(display,
                    (EGLint[]){EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                               EGL_OPENGL_ES3_BIT, EGL_ALPHA_SIZE, 8, EGL_STENCIL_SIZE, 8,
                               EGL_NONE},
                    &config, 1, &count);
    EGLSurface surface = eglCreatePbufferSurface(
        display, config, (EGLint[]){EGL_WIDTH, WINDOW_WIDTH, EGL_HEIGHT, WINDOW_HEIGHT, EGL_NONE});
    EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT,
                                          (EGLint[]){EGL_CONTEXT_CLIENT_VERSION, 3, EGL_NONE});
    if (!eglMakeCurrent(display, surface, surface, context))
        return 1;
    gl_load(lookup);
    bool is_state = strcmp(argv[1], "state") == 0;
    if (is_state)
        state_prepare(lookup);
    else
        formats_prepare(argv[1]);
    eglSwapBuffers(display, surface);
    if (is_state)
        state_draw();
    else
        formats_draw();
    eglSwapBuffers(display, surface);
    return gl.GetError() != GL_NO_ERROR;
}
