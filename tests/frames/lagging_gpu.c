/* Preloaded behind jgfx, stands for a GPU that is one frame behind: a fence is done once the swap
 * after the next has returned, or once something has waited. It prints "stall" for each wait. With
 * FLIPS a swap brings a buffer of another colour, as on a driver that has several. */
#include <EGL/egl.h>
#include <GLES3/gl3.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#define NEXT(function) ((__typeof__(function) *)dlsym(RTLD_NEXT, #function))
#define KEPT 64

/* Commands are numbered, and those up to `done` have been carried out. */
static unsigned issued, done, at_last_swap, read_into[KEPT];
static struct {
    GLsync fence;
    unsigned number;
} fences[KEPT];

static void wait_for(unsigned number) {
    if (number <= done)
        return;
    done = number;
    puts("stall");
    fflush(stdout);
}

static GLuint pack_buffer(void) {
    GLint name = 0;
    NEXT(glGetIntegerv)(GL_PIXEL_PACK_BUFFER_BINDING, &name);
    return (GLuint)name;
}

void glFinish(void) {
    wait_for(++issued);
    NEXT(glFinish)();
}

void glReadPixels(GLint x, GLint y, GLsizei width, GLsizei height, GLenum format, GLenum type,
                  void *pixels) {
    if (pixels)
        wait_for(++issued);
    else
        read_into[pack_buffer() % KEPT] = ++issued;
    NEXT(glReadPixels)(x, y, width, height, format, type, pixels);
}

void *glMapBufferRange(GLenum target, GLintptr offset, GLsizeiptr size, GLbitfield access) {
    wait_for(target == GL_PIXEL_PACK_BUFFER ? read_into[pack_buffer() % KEPT] : ++issued);
    return NEXT(glMapBufferRange)(target, offset, size, access);
}

GLsync glFenceSync(GLenum condition, GLbitfield flags) {
    static unsigned count;
    fences[++count % KEPT].number = ++issued;
    return fences[count % KEPT].fence = NEXT(glFenceSync)(condition, flags);
}

GLenum glClientWaitSync(GLsync fence, GLbitfield flags, GLuint64 nanoseconds) {
    unsigned number = 0;
    for (int i = 0; i < KEPT; i++)
        number = fences[i].fence == fence && fences[i].number > number ? fences[i].number : number;
    NEXT(glClientWaitSync)(fence, flags, UINT32_MAX);
    if (number <= done || !nanoseconds)
        return number <= done ? GL_ALREADY_SIGNALED : GL_TIMEOUT_EXPIRED;
    wait_for(number);
    return GL_CONDITION_SATISFIED;
}

EGLBoolean eglSwapBuffers(EGLDisplay display, EGLSurface surface) {
    static unsigned swaps;
    EGLBoolean result = NEXT(eglSwapBuffers)(display, surface);
    done = at_last_swap > done ? at_last_swap : done;
    at_last_swap = issued;
    if (getenv("FLIPS")) {
        NEXT(glDisable)(GL_SCISSOR_TEST);
        NEXT(glClearColor)(0, 0, (float)(++swaps % 256) / 255, 1);
        NEXT(glClear)(GL_COLOR_BUFFER_BIT);
    }
    return result;
}
