#include "setup.h"
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static EGLDisplay display;
static EGLSurface surface;

static void require(bool is_fine, const char *what) {
    if (!is_fine) {
        fprintf(stderr, "cannot %s.\n", what);
        exit(EXIT_FAILURE);
    }
}

void window_open(int width, int height) {
    static const EGLint wanted[][2] = {{EGL_SURFACE_TYPE, EGL_PBUFFER_BIT},
                                       {EGL_RENDERABLE_TYPE, EGL_OPENGL_ES3_BIT},
                                       {EGL_RED_SIZE, 8},
                                       {EGL_ALPHA_SIZE, 8},
                                       {EGL_DEPTH_SIZE, 24},
                                       {EGL_STENCIL_SIZE, 8},
                                       {EGL_NONE}};
    static const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    const EGLint size[] = {EGL_WIDTH, width, EGL_HEIGHT, height, EGL_NONE};
    EGLConfig configs[256], config = NULL;
    EGLint count = 0, red = 0;
    display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    require(eglInitialize(display, NULL, NULL), "open a surfaceless EGL display");
    eglChooseConfig(display, (const EGLint *)wanted, configs, COUNT_OF(configs), &count);
    /* Deeper colours come first. */
    for (int i = 0; i < count && red != 8; i++)
        eglGetConfigAttrib(display, config = configs[i], EGL_RED_SIZE, &red);
    surface = eglCreatePbufferSurface(display, config, size);
    require(eglMakeCurrent(display, surface, surface,
                           eglCreateContext(display, config, EGL_NO_CONTEXT, version)),
            "make an OpenGL ES 3 context");
}

void window_swap(void) {
    eglSwapBuffers(display, surface);
}

static void attach_shader(GLuint program, GLenum stage, const char *source) {
    GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

GLuint program_create(const char *label, const char *vertex, const char *fragment) {
    GLuint program = glCreateProgram();
    GLint is_linked;
    attach_shader(program, GL_VERTEX_SHADER, vertex);
    attach_shader(program, GL_FRAGMENT_SHADER, fragment);
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
    require(is_linked, "link a program");
    glObjectLabel(GL_PROGRAM, program, -1, label);
    return program;
}

GLint uniform(const char *name) {
    GLint program;
    glGetIntegerv(GL_CURRENT_PROGRAM, &program);
    return glGetUniformLocation((GLuint)program, name);
}
