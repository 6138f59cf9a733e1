/* Preloaded behind jgfx, stands for a device where some things take a second, without using a core:
 * an upload of 777 texels, a shader that says that it is slow to compile, and a draw of 777
 * vertices. That draw returns at once, and keeps the GPU busy until something waits for it. With
 * SLOW_TIMERS the GPU has timestamps, on a clock of its own. */
#include <EGL/egl.h>
#include <GLES3/gl3.h>
#include <GLES2/gl2ext.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define NEXT(function) ((__typeof__(function) *)dlsym(RTLD_NEXT, #function))
#define SECOND 1000000000LL
#define CLOCK_OFFSET (123456 * SECOND)

static long long busy_until;
static GLuint64 stamps[1024];

static long long now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * SECOND + time.tv_nsec;
}

static void sleep_until(long long time) {
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME,
                    &(struct timespec){time / SECOND, time % SECOND}, NULL);
}

static long long gpu_is_free(void) {
    return busy_until > now() ? busy_until : now();
}

const GLubyte *glGetString(GLenum name) {
    return name == GL_RENDERER && getenv("SLOW_TIMERS") ? (const GLubyte *)"Slow GPU"
                                                        : NEXT(glGetString)(name);
}

void glQueryCounterEXT(GLuint query, GLenum target) {
    (void)target;
    stamps[query % 1024] = (GLuint64)(gpu_is_free() + CLOCK_OFFSET);
}

void glGetQueryObjectui64vEXT(GLuint query, GLenum pname, GLuint64 *value) {
    (void)pname;
    *value = stamps[query % 1024];
}

void glGetInteger64v(GLenum pname, GLint64 *value) {
    if (pname == GL_TIMESTAMP_EXT)
        *value = now() + CLOCK_OFFSET;
    else
        NEXT(glGetInteger64v)(pname, value);
}

void glTexImage2D(GLenum target, GLint level, GLint internal, GLsizei width, GLsizei height,
                  GLint border, GLenum format, GLenum type, const void *pixels) {
    sleep_until(width == 777 ? now() + SECOND : 0);
    NEXT(glTexImage2D)(target, level, internal, width, height, border, format, type, pixels);
}

void glCompileShader(GLuint shader) {
    char source[64] = "";
    glGetShaderSource(shader, sizeof source, NULL, source);
    sleep_until(strstr(source, "slow to compile") ? now() + SECOND : 0);
    NEXT(glCompileShader)(shader);
}

void glDrawArrays(GLenum mode, GLint first, GLsizei count) {
    if (count == 777)
        busy_until = gpu_is_free() + SECOND;
    NEXT(glDrawArrays)(mode, first, count);
}

void glFinish(void) {
    sleep_until(busy_until);
    NEXT(glFinish)();
}

void glReadPixels(GLint x, GLint y, GLsizei width, GLsizei height, GLenum format, GLenum type,
                  void *pixels) {
    sleep_until(busy_until);
    NEXT(glReadPixels)(x, y, width, height, format, type, pixels);
}

EGLBoolean eglSwapBuffers(EGLDisplay display, EGLSurface surface) {
    sleep_until(busy_until);
    return NEXT(eglSwapBuffers)(display, surface);
}
