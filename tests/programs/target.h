/* A current context and something to draw to. Settings:
 *   target=pbuffer|window|framebuffer   framebuffer has no EGL surface at all
 *   egl=core|ext|legacy                 which functions give the display and the window
 *   api=desktop                         desktop OpenGL instead of ES
 *   version=N                           the major version to ask for */
#pragma once
#include "api.h"

struct target {
    void *x11; /* the Display, if the surface is a window */
    EGLDisplay display;
    EGLConfig config;
    EGLContext context;
    EGLSurface surface;
};

struct target target_open(void);
EGLSurface target_add_pbuffer(const struct target *target, int width, int height);
void target_use(const struct target *target, EGLSurface surface);
void target_close(const struct target *target);
