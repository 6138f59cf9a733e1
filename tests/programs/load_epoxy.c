#include <epoxy/egl.h>
#include <epoxy/gl.h>

#include "api.h"

#define LOAD_EGL(name, NAME) egl.name = epoxy_egl##name;
#define LOAD_GL(name, NAME) gl.name = epoxy_gl##name;

void load_api(void) {
    EGL_FUNCTIONS(LOAD_EGL)
    GL_FUNCTIONS(LOAD_GL)
    /* libepoxy gives the EGL 1.5 function only once a display is current. */
    egl.GetPlatformDisplay = (PFNEGLGETPLATFORMDISPLAYPROC)epoxy_eglGetPlatformDisplayEXT;
}
