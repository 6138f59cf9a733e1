/* Preloaded behind jgfx, stands for a device whose answers are known.
 *   PLANTED_TIMERS       a GPU whose timestamps have this many bits; each vertex takes 1
 * microsecond PLANTED_DISJOINT_AT  its timers go disjoint at this glDrawArrays, counted from 1
 *   PLANTED_FINISHES     print each glFinish
 *   PLANTED_RED          add this many 255ths to a red of 100
 *   PLANTED_ALPHA        and this many to the alpha that goes with it
 * glLineWidth takes 30 ms, and a draw of 666 vertices kills the program. */
#include <GLES3/gl3.h>
#include <GLES2/gl2ext.h>
#include <dlfcn.h>
#include <math.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define NEXT(function) ((__typeof__(function) *)dlsym(RTLD_NEXT, #function))
#define MAX_QUERIES 65536

/* Close below 2^32, so that a narrow counter wraps. */
static _Thread_local GLuint64 now = 0xffffff00;
static _Thread_local GLuint64 stamps[MAX_QUERIES];
static bool is_disjoint;

static long setting(const char *name) {
    const char *text = getenv(name);
    return text ? strtol(text, NULL, 10) : 0;
}

const GLubyte *glGetString(GLenum name) {
    return name == GL_RENDERER && getenv("PLANTED_TIMERS") ? (const GLubyte *)"Planted GPU"
                                                           : NEXT(glGetString)(name);
}

void glGetQueryiv(GLenum target, GLenum pname, GLint *value) {
    if (pname == GL_QUERY_COUNTER_BITS_EXT)
        *value = (GLint)setting("PLANTED_TIMERS");
    else
        NEXT(glGetQueryiv)(target, pname, value);
}

void glQueryCounterEXT(GLuint query, GLenum target) {
    (void)target;
    stamps[query % MAX_QUERIES] = setting("PLANTED_TIMERS") == 32 ? (GLuint)now : now;
}

void glGetQueryObjectui64vEXT(GLuint query, GLenum pname, GLuint64 *value) {
    (void)pname;
    *value = stamps[query % MAX_QUERIES];
}

void glGetIntegerv(GLenum pname, GLint *value) {
    if (pname != GL_GPU_DISJOINT_EXT) {
        NEXT(glGetIntegerv)(pname, value);
        return;
    }
    *value = is_disjoint;
    is_disjoint = false;
}

void glDrawArrays(GLenum mode, GLint first, GLsizei count) {
    static long draws;
    if (count == 666)
        raise(SIGKILL);
    is_disjoint |= ++draws == setting("PLANTED_DISJOINT_AT");
    now += 1000 * (GLuint64)count;
    NEXT(glDrawArrays)(mode, first, count);
}

void glDrawArraysInstanced(GLenum mode, GLint first, GLsizei count, GLsizei instances) {
    now += 1000 * (GLuint64)count * (GLuint64)instances;
    NEXT(glDrawArraysInstanced)(mode, first, count, instances);
}

void glFinish(void) {
    if (setting("PLANTED_FINISHES"))
        puts("glFinish");
    NEXT(glFinish)();
}

void glLineWidth(GLfloat width) {
    nanosleep(&(struct timespec){0, 30000000}, NULL);
    NEXT(glLineWidth)(width);
}

void glUniform4f(GLint location, GLfloat red, GLfloat green, GLfloat blue, GLfloat alpha) {
    if (fabsf(red * 255 - 100) < 0.5f) {
        red += (float)setting("PLANTED_RED") / 255;
        alpha += (float)setting("PLANTED_ALPHA") / 255;
    }
    NEXT(glUniform4f)(location, red, green, blue, alpha);
}
