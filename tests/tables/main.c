/* usage: table_program --list | state [PROFILE] | FORMAT [PROFILE] | all|fixed PROFILE
 * Prepares in frame 0 and draws in frame 1. PROFILE is core or compatibility; the default is ES. */
#include "core/api/enum_names.h"
#include "tests/tables/tables.h"
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <string.h>

static api_function lookup(const char *name) {
    return eglGetProcAddress(name);
}

static EGLContext create_context(EGLDisplay display, EGLConfig config, const char *profile) {
    EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE, 0,
                           EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    if (profile) {
        eglBindAPI(EGL_OPENGL_API);
        attributes[2] = EGL_CONTEXT_OPENGL_PROFILE_MASK;
        attributes[3] = strcmp(profile, "core") == 0 ? EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT
                                                     : EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT;
    }
    return eglCreateContext(display, config, EGL_NO_CONTEXT, attributes);
}

int main(int argc, char **argv) {
    if (argc < 2 || strcmp(argv[1], "--list") == 0) {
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
    EGLContext context = create_context(display, config, argv[2]);
    if (!eglMakeCurrent(display, surface, surface, context))
        return 1;
    gl_load(lookup);
    if (gl_is_desktop())
        enum_names_prefer_desktop();
    if (gl_context_kind().profile == PROFILE_CORE) {
        GLuint array;
        gl.GenVertexArrays(1, &array);
        gl.BindVertexArray(array);
    }
    if (strcmp(argv[1], "all") == 0) {
        for (size_t i = 0, formats = desktop_formats_prepare();
             eglSwapBuffers(display, surface) && i < formats; i++)
            desktop_formats_draw(i);
        return 0;
    }
    if (strcmp(argv[1], "fixed") == 0) {
        for (int round = 0; round < 2; round++) {
            gl.Clear(GL_COLOR_BUFFER_BIT);
            fixed_change_all(lookup, round);
            gl.Clear(GL_COLOR_BUFFER_BIT);
            eglSwapBuffers(display, surface);
        }
        return 0;
    }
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
