#include "api.h"

#define LOAD_EGL(name, NAME) egl.name = (PFNEGL##NAME##PROC)eglGetProcAddress("egl" #name);
#define LOAD_GL(name, NAME) gl.name = (PFNGL##NAME##PROC)eglGetProcAddress("gl" #name);

void load_api(void) {
    EGL_FUNCTIONS(LOAD_EGL)
    GL_FUNCTIONS(LOAD_GL)
}
