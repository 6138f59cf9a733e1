/* Preloaded into jgfx, gives a driver timer queries that follow the wall clock, and that are
 * disjoint once. This runs the query method where the driver's own would fail its check. */
#include <EGL/egl.h>
#include <GLES3/gl32.h>
#include <GLES2/gl2ext.h>
#include <dlfcn.h>
#include <string.h>
#include <time.h>

typedef void (*function)(void);

static GLuint64 elapsed[4096];
static GLuint running;

static function real(const char *name) {
    return ((function(*)(const char *))dlsym(RTLD_NEXT, "eglGetProcAddress"))(name);
}

static GLuint64 finish_and_read_clock(void) {
    struct timespec now;
    real("glFinish")();
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (GLuint64)now.tv_sec * 1000000000 + (GLuint64)now.tv_nsec;
}

static void begin_query(GLenum target, GLuint query) {
    (void)target;
    running = query % 4096;
    elapsed[running] = finish_and_read_clock();
}

static void end_query(GLenum target) {
    (void)target;
    elapsed[running] = finish_and_read_clock() - elapsed[running];
}

static void get_result(GLuint query, GLenum pname, GLuint64 *result) {
    (void)pname;
    *result = elapsed[query % 4096];
}

/* The flag is read before and after each draw, so the second read is about the first draw. */
static void get_integer(GLenum pname, GLint *value) {
    static int reads;
    if (pname == GL_GPU_DISJOINT_EXT)
        *value = ++reads == 2;
    else
        ((PFNGLGETINTEGERVPROC)real("glGetIntegerv"))(pname, value);
}

function eglGetProcAddress(const char *name) {
    return strcmp(name, "glBeginQuery") == 0               ? (function)begin_query
           : strcmp(name, "glEndQuery") == 0               ? (function)end_query
           : strcmp(name, "glGetQueryObjectui64vEXT") == 0 ? (function)get_result
           : strcmp(name, "glGetIntegerv") == 0            ? (function)get_integer
                                                           : real(name);
}
