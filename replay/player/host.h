/* The EGL of the machine that replays. It needs no window system. */
#pragma once
#include "core/api/gl.h"
#include <EGL/egl.h>
#include <stddef.h>

struct host {
    EGLDisplay display;
    char renderer[256], version[256];
    api_function (*lookup)(const char *name);
};

struct surface_format {
    EGLint red, green, blue, alpha, depth, stencil, samples;
    bool is_srgb, is_floating;
};

/* Opens the first GPU that works, once for the process, and fills `gl`. NULL if there is none. */
const struct host *host_get(void);
/* Fills `gl` while a context is current. jgfx and exported programs each define their own. */
void host_load_functions(api_function (*lookup)(const char *name));
/* The context works with a surface of any format. */
EGLContext host_create_context(const struct host *host, EGLContext share);
/* A pbuffer, which unlike a framebuffer object rasterizes just as a window does. */
EGLSurface host_create_surface(const struct host *host, const struct surface_format *format,
                               int width, int height, bool *is_exact);
