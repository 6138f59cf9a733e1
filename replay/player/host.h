/* The EGL of the machine that replays. It needs no window system. */
#pragma once
#include "core/api/gl.h"
#include <EGL/egl.h>
#include <stddef.h>

struct host {
    EGLDisplay display;
    char renderer[256], version[256];
    api_function (*lookup)(const char *name);
    /* It lacks EGL_KHR_no_config_context, so each context works with surfaces of one format. */
    bool needs_config;
};

struct surface_format {
    EGLint red, green, blue, alpha, depth, stencil, samples;
    bool is_srgb, is_floating;
};

/* Opens the first GPU that works, once for the process, and fills `gl`. NULL if there is none. */
const struct host *host_get(void);
/* Fills `gl` for the current context. jgfx and exported programs each define their own. */
void host_load_functions(api_function (*lookup)(const char *name), enum gl_profile profile);
/* eglMakeCurrent, after which `gl` suits the context. */
bool host_make_current(const struct host *host, EGLSurface draw, EGLSurface read,
                       EGLContext context);
/* The context works with surfaces of `format`, and where the host can, with those of any other.
 * Its version is the latest that the host has of the profile. */
EGLContext host_create_context_for(const struct host *host, EGLContext share,
                                   const struct surface_format *format, struct context_kind kind);
/* The same for RGBA8 and OpenGL ES 3. */
EGLContext host_create_context(const struct host *host, EGLContext share);
/* Makes `spare` current with the surface, or else a context of its share group that suits the
 * surface, which lasts only while it is current. */
bool host_enter_spare(const struct host *host, EGLContext spare, EGLSurface surface);
/* Makes the context current with a surface of one pixel, which lasts only while it is current. */
void host_give_first_surface(const struct host *host, EGLContext context);
/* A pbuffer, which unlike a framebuffer object rasterizes just as a window does. */
EGLSurface host_create_surface(const struct host *host, const struct surface_format *format,
                               int width, int height, bool *is_exact);
