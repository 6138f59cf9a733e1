/* usage: desktop_case NAME...
 *
 * Each case gets a new context and two frames: one to start up, and one to run in. */
#include "case.h"
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void require(bool is_fine, const char *what) {
    if (!is_fine) {
        fprintf(stderr, "cannot %s.\n", what);
        exit(EXIT_FAILURE);
    }
}

void swap(void) {
    eglSwapBuffers(eglGetCurrentDisplay(), eglGetCurrentSurface(EGL_DRAW));
}

void corners(float left, float bottom, float right, float top, float z) {
    glVertex3f(left, bottom, z);
    glVertex3f(right, bottom, z);
    glVertex3f(right, top, z);
    glVertex3f(left, top, z);
}

void quad(float left, float bottom, float right, float top, float z) {
    glBegin(GL_QUADS);
    corners(left, bottom, right, top, z);
    glEnd();
}

void use_texture(void) {
    static const GLubyte texels[] = {255, 0, 0, 255, 0, 255, 0, 0, 255, 0, 0, 255, 0, 255, 0, 0};
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 2, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glEnable(GL_TEXTURE_2D);
}

void textured_quad(void) {
    glBegin(GL_QUADS);
    for (int i = 0; i < 4; i++) {
        int s = i == 1 || i == 2, t = i / 2;
        glTexCoord2i(s, t);
        glVertex2i(s * SIZE, t * SIZE);
    }
    glEnd();
}

GLuint use_program(GLenum stage, ...) {
    GLuint program = glCreateProgram();
    GLint is_linked;
    va_list rest;
    va_start(rest, stage);
    for (; stage; stage = va_arg(rest, GLenum)) {
        const char *source = va_arg(rest, const char *);
        GLuint shader = glCreateShader(stage);
        glShaderSource(shader, 1, &source, NULL);
        glCompileShader(shader);
        glAttachShader(program, shader);
    }
    va_end(rest);
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &is_linked);
    require(is_linked, "link a program");
    glUseProgram(program);
    return program;
}

void use_arb_program(GLenum target, const char *text) {
    GLuint program;
    glGenProgramsARB(1, &program);
    glBindProgramARB(target, program);
    glProgramStringARB(target, GL_PROGRAM_FORMAT_ASCII_ARB, (GLsizei)strlen(text), text);
    require(!glGetError(), "load an ARB program");
    glEnable(target);
}

static const struct desktop_case *find_case(const char *name) {
    const struct desktop_case *const lists[] = {fault_cases, mesh_cases, pixel_cases};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        for (const struct desktop_case *each = lists[i]; each->name; each++) {
            if (strcmp(each->name, name) == 0)
                return each;
        }
    }
    return NULL;
}

static EGLConfig choose_config(EGLDisplay display, int samples) {
    const EGLint wanted[][2] = {{EGL_SURFACE_TYPE, EGL_PBUFFER_BIT},
                                {EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT},
                                {EGL_RED_SIZE, 8},
                                {EGL_ALPHA_SIZE, 8},
                                {EGL_DEPTH_SIZE, 24},
                                {EGL_STENCIL_SIZE, 8},
                                {EGL_SAMPLES, samples},
                                {EGL_NONE}};
    EGLConfig configs[256], config = NULL;
    EGLint count = 0, red = 0;
    eglChooseConfig(display, (const EGLint *)wanted, configs, COUNT_OF(configs), &count);
    /* Deeper colours come first. */
    for (int i = 0; i < count && red != 8; i++)
        eglGetConfigAttrib(display, config = configs[i], EGL_RED_SIZE, &red);
    return config;
}

static void run_case(EGLDisplay display, const struct desktop_case *chosen) {
    static const EGLint core[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5,
                                  EGL_NONE},
                        size[] = {EGL_WIDTH, SIZE, EGL_HEIGHT, SIZE, EGL_NONE};
    EGLConfig config = choose_config(display, chosen->samples);
    EGLSurface surface = eglCreatePbufferSurface(display, config, size);
    EGLContext context =
        eglCreateContext(display, config, EGL_NO_CONTEXT, chosen->is_core ? core : NULL);
    require(eglMakeCurrent(display, surface, surface, context), "make an OpenGL context");
    if (!chosen->is_core) {
        glMatrixMode(GL_PROJECTION);
        glOrtho(0, SIZE, 0, SIZE, -1, 1);
        glMatrixMode(GL_MODELVIEW);
    }
    swap();

    glClearColor(0, 0, 0.2f, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    chosen->run();
    swap();
}

int main(int argc, char **argv) {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    require(eglInitialize(display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API),
            "open a surfaceless EGL display");
    for (int i = 1; i < argc; i++) {
        const struct desktop_case *chosen = find_case(argv[i]);
        require(chosen, "find a case of that name");
        run_case(display, chosen);
    }
    return 0;
}
