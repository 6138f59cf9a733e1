/* Preloaded into jgfx, counts what all its processes have the driver do, in the file that COUNTS
 * names. That must hold a `struct counts`. */
#include <EGL/egl.h>
#include <GLES3/gl32.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

typedef void (*function)(void);

static struct counts { _Atomic long long pixels_read, draws, links; } * counts;

__attribute__((constructor)) static void open_counts(void) {
    const char *path = getenv("COUNTS");
    counts = mmap(NULL, sizeof *counts, PROT_READ | PROT_WRITE, MAP_SHARED,
                  path ? open(path, O_RDWR | O_CLOEXEC) : -1, 0);
    if (counts == MAP_FAILED)
        abort();
}

static function real(const char *name) {
    return ((function(*)(const char *))dlsym(RTLD_NEXT, "eglGetProcAddress"))(name);
}

static void read_pixels(GLint x, GLint y, GLsizei width, GLsizei height, GLenum format, GLenum type,
                        void *pixels) {
    counts->pixels_read += (long long)width * height;
    ((PFNGLREADPIXELSPROC)real("glReadPixels"))(x, y, width, height, format, type, pixels);
}

static void get_image(GLenum target, GLint level, GLenum format, GLenum type, void *pixels) {
    PFNGLGETTEXLEVELPARAMETERIVPROC ask =
        (PFNGLGETTEXLEVELPARAMETERIVPROC)real("glGetTexLevelParameteriv");
    GLint width = 0, height = 0;
    ask(target, level, GL_TEXTURE_WIDTH, &width);
    ask(target, level, GL_TEXTURE_HEIGHT, &height);
    counts->pixels_read += (long long)width * height;
    ((void (*)(GLenum, GLint, GLenum, GLenum, void *))real("glGetTexImage"))(target, level, format,
                                                                             type, pixels);
}

/* jgfx reads what it cannot attach with 64 texels to a group. */
static void dispatch(GLuint x, GLuint y, GLuint z) {
    counts->pixels_read += 64LL * x * y * z;
    ((PFNGLDISPATCHCOMPUTEPROC)real("glDispatchCompute"))(x, y, z);
}

static void draw_arrays(GLenum mode, GLint first, GLsizei count) {
    counts->draws++;
    ((PFNGLDRAWARRAYSPROC)real("glDrawArrays"))(mode, first, count);
}

static void link_program(GLuint program) {
    counts->links++;
    ((PFNGLLINKPROGRAMPROC)real("glLinkProgram"))(program);
}

function eglGetProcAddress(const char *name) {
    return strcmp(name, "glReadPixels") == 0        ? (function)read_pixels
           : strcmp(name, "glGetTexImage") == 0     ? (function)get_image
           : strcmp(name, "glDispatchCompute") == 0 ? (function)dispatch
           : strcmp(name, "glDrawArrays") == 0      ? (function)draw_arrays
           : strcmp(name, "glLinkProgram") == 0     ? (function)link_program
                                                    : real(name);
}
