/* Prints what lookups by name give, before and after GL is loaded. It does not link GL. */
#include <EGL/egl.h>
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

static void look_up(const char *where, void *handle) {
    static const char *const names[] = {"glClear",    "eglSwapBuffers", "glMapBufferOES",
                                        "glInvented", "glob",           "jgfxFrame"};
    for (size_t i = 0; i < sizeof names / sizeof names[0]; i++) {
        void *found = dlsym(handle, names[i]);
        const char *error = dlerror();
        /* What comes before is the path of whichever file asked. */
        const char *cause = error ? strstr(error, "undefined symbol") : "no error";
        printf("%s %s: %s, %s\n", where, names[i], found ? "found" : "NULL", cause ? cause : error);
    }
}

static void look_everywhere(const char *when) {
    puts(when);
    look_up("default", RTLD_DEFAULT);
    look_up("next", RTLD_NEXT);
    look_up("program", dlopen(NULL, RTLD_NOW));
}

int main(void) {
    look_everywhere("without GL");
    void *egl = dlopen("libEGL.so.1", RTLD_NOW), *gles = dlopen("libGLESv2.so.2", RTLD_NOW);
    if (!egl || !gles)
        return 99;
    look_everywhere("with local GL");
    look_up("libEGL", egl);
    look_up("libGLESv2", gles);
    PFNEGLGETPROCADDRESSPROC get = (PFNEGLGETPROCADDRESSPROC)dlsym(egl, "eglGetProcAddress");
    static const char *const names[] = {"eglSwapBuffers", "eglInvented", "eglCreateStreamKHR",
                                        "glClear", "jgfxFrame"};
    for (size_t i = 0; i < sizeof names / sizeof names[0]; i++)
        printf("eglGetProcAddress %s: %s\n", names[i], get(names[i]) ? "found" : "NULL");
    dlopen("libEGL.so.1", RTLD_NOW | RTLD_GLOBAL);
    dlopen("libGLESv2.so.2", RTLD_NOW | RTLD_GLOBAL);
    look_everywhere("with global GL");
    return 0;
}
