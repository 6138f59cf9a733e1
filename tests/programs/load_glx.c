/* Loaders that link libGL look functions up through GLX, even for an EGL context. */
#include "api.h"

/* GL/glx.h would bring in desktop GL's header, which clashes with ES's. */
void (*glXGetProcAddressARB(const GLubyte *name))(void);

#define LOAD_EGL(name, NAME) egl.name = egl##name;
#define LOAD_GL(name, NAME)                                                                        \
    gl.name = (PFNGL##NAME##PROC)glXGetProcAddressARB((const GLubyte *)"gl" #name);

void load_api(void) {
    EGL_FUNCTIONS(LOAD_EGL)
    GL_FUNCTIONS(LOAD_GL)
}
