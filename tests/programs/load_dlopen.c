#include "api.h"
#include "setting.h"
#include <dlfcn.h>

#define LOAD_EGL(name, NAME) egl.name = (PFNEGL##NAME##PROC)dlsym(egl_library, "egl" #name);
#define LOAD_GL(name, NAME) gl.name = (PFNGL##NAME##PROC)dlsym(gl_library, "gl" #name);

void load_api(void) {
    void *egl_library = dlopen("libEGL.so.1", RTLD_NOW | RTLD_LOCAL);
    void *gl_library = dlopen("libGLESv2.so.2", RTLD_NOW | RTLD_LOCAL);
    require(egl_library && gl_library, "dlopen");
    EGL_FUNCTIONS(LOAD_EGL)
    GL_FUNCTIONS(LOAD_GL)
}
