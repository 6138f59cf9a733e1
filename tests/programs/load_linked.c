#include "api.h"

#define LOAD_EGL(name, NAME) egl.name = egl##name;
#define LOAD_GL(name, NAME) gl.name = gl##name;

void load_api(void) {
    EGL_FUNCTIONS(LOAD_EGL)
    GL_FUNCTIONS(LOAD_GL)
}
