/* A preloaded layer. Ahead of jgfx it stands for another tool, and behind it for the driver.
 *   LAYER_CALLERS    print which file each frame's first glClearColor came from
 *   LAYER_ADDS_RED   add this many 255ths to each clear's red
 * It also offers the swaps with damage, which not every driver has. */
#include <EGL/egl.h>
#include <GLES3/gl3.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void glClearColor(GLfloat red, GLfloat green, GLfloat blue, GLfloat alpha) {
    const char *addition = getenv("LAYER_ADDS_RED");
    Dl_info caller;
    if (getenv("LAYER_CALLERS") && red < 1 && dladdr(__builtin_return_address(0), &caller))
        puts(basename(caller.dli_fname));
    red += addition ? strtof(addition, NULL) / 255 : 0;
    ((PFNGLCLEARCOLORPROC)dlsym(RTLD_NEXT, "glClearColor"))(red, green, blue, alpha);
}

/* It calls the public function, as some drivers do, and that must not count as a second swap. */
static EGLBoolean swap_with_damage(EGLDisplay display, EGLSurface surface, const EGLint *boxes,
                                   EGLint count) {
    printf("damage %d: %d %d %d %d\n", count, boxes[0], boxes[1], boxes[2], boxes[3]);
    return eglSwapBuffers(display, surface);
}

__eglMustCastToProperFunctionPointerType eglGetProcAddress(const char *name) {
    if (strstr(name, "eglSwapBuffersWithDamage") == name)
        return (__eglMustCastToProperFunctionPointerType)swap_with_damage;
    return ((PFNEGLGETPROCADDRESSPROC)dlsym(RTLD_NEXT, "eglGetProcAddress"))(name);
}
