/* Paints what painter.c does, with direct calls. test_loading.py builds it in many ways, and these
 * macros choose how it reaches GL:
 *   CLEAR     an expression that gives the function to clear with
 *   EARLY     the same, but worked out in a constructor
 *   EXTRA     a statement for each frame, and DECLARE a declaration that it needs */
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl3.h>
#include <dlfcn.h>
#include <stdio.h>

#ifdef EARLY
static PFNGLCLEARPROC volatile early;

__attribute__((constructor)) static void look_up_early(void) {
    early = EARLY;
}
#define CLEAR early
#elif !defined CLEAR
#define CLEAR glClear
#endif

#ifdef DECLARE
DECLARE;
#endif

static void fill(GLsizei width, GLsizei height, GLfloat red, GLfloat green, GLfloat blue) {
    glScissor(0, 0, width, height);
    glClearColor(red, green, blue, 1);
    ((PFNGLCLEARPROC)(CLEAR))(GL_COLOR_BUFFER_BIT);
}

int main(void) {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    EGLConfig config;
    EGLint count;
    eglInitialize(display, NULL, NULL);
    eglChooseConfig(display,
                    (EGLint[]){EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                               EGL_OPENGL_ES3_BIT, EGL_BUFFER_SIZE, 24, EGL_NONE},
                    &config, 1, &count);
    EGLSurface surface = eglCreatePbufferSurface(
        display, config, (EGLint[]){EGL_WIDTH, 32, EGL_HEIGHT, 24, EGL_NONE});
    EGLContext context =
        eglCreateContext(display, config, NULL, (EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE});
    if (!eglMakeCurrent(display, surface, surface, context))
        return 99;
    glEnable(GL_SCISSOR_TEST);
    for (int frame = 0; frame < 7; frame++) {
        fill(32, 24, (GLfloat)frame / 255, 0.4f, 0.8f);
        fill(8, 4, 1, 1, 0);
#ifdef EXTRA
        EXTRA;
#endif
        eglSwapBuffers(display, surface);
    }
    puts("painted 7");
    return fflush(stdout);
}
