/* A GLX context and what it draws to. Settings:
 *   api=desktop
 *   target=window (the default), glxwindow, pbuffer, largest, sgix, pixmap or none
 *   current=context   glXMakeContextCurrent, for glXMakeCurrent
 *   buffers=1  samples=N  srgb=1  no_error=1 */
#pragma once
#ifdef USES_EPOXY
#include <epoxy/egl.h>
#include <epoxy/glx.h>
#include "api.h"
#define FIND(type, name) name
#else
#include "api.h"
/* Keeps out desktop GL's header, which clashes with ES's. */
#define __gl_h_ /* NOLINT */
#include <GL/glx.h>
#define FIND(type, name) ((type)glXGetProcAddress((const GLubyte *)#name))
#endif

#define GL(name, NAME) FIND(PFNGL##NAME##PROC, gl##name)
#define GLX(name, NAME) FIND(PFNGLX##NAME##PROC, glX##name)

struct target_glx {
    Display *display;
    GLXFBConfig config;
    GLXContext context;
    Window window; /* None unless it is one */
    GLXDrawable draw, read;
};

/* Makes it current. It takes the display of `shared`, and shares its objects, unless that is NULL.
 */
struct target_glx target_glx_open(const struct target_glx *shared);
void target_glx_use(const struct target_glx *target);
GLXDrawable target_glx_pbuffer(const struct target_glx *target, int width, int height);
