/* Preloaded into jgfx serve, it is a driver that crashes or hangs in one draw of colored_draws: the
 * one whose red is FAULT_RED. As in real drivers, that shows only when something waits for it. */
#include <EGL/egl.h>
#include <GLES3/gl32.h>
#include <dlfcn.h>
#include <signal.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(name) *)find_real(#name))

static bool is_doomed;

static __eglMustCastToProperFunctionPointerType find_real(const char *name) {
    return ((__typeof__(eglGetProcAddress) *)dlsym(RTLD_NEXT, "eglGetProcAddress"))(name);
}

static void draw_arrays(GLenum mode, GLint first, GLsizei count) {
    const char *red = getenv("FAULT_RED");
    GLint program = 0;
    GLfloat paint[4] = {-1};
    REAL(glGetIntegerv)(GL_CURRENT_PROGRAM, &program);
    GLint location = REAL(glGetUniformLocation)((GLuint)program, "paint");
    if (location >= 0)
        REAL(glGetUniformfv)((GLuint)program, location, paint);
    is_doomed |= red && paint[0] == strtof(red, NULL);
    REAL(glDrawArrays)(mode, first, count);
}

static void finish(void) {
    while (is_doomed && getenv("FAULT_HANGS"))
        pause();
    if (is_doomed)
        raise(SIGSEGV);
    REAL(glFinish)();
}

__eglMustCastToProperFunctionPointerType eglGetProcAddress(const char *name) {
    return strcmp(name, "glDrawArrays") == 0 ? (__eglMustCastToProperFunctionPointerType)draw_arrays
           : strcmp(name, "glFinish") == 0   ? finish
                                             : find_real(name);
}
