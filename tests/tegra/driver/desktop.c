/* Desktop OpenGL. The calls that it shares with OpenGL ES are the stand-in's anyway. Of the others,
 * those below wait for CUDA and other writers as a draw does, and the rest are Mesa's own. Those
 * know no scrambled names, so direct state access needs TEGRA_SCRAMBLE=0. */
#include "driver.h"

const char *desktop_version(const char *mesas) {
    return strncmp(mesas, "4.5", strlen("4.5")) == 0 ? "4.5.0 NVIDIA stand-in"
           : *mesas >= '0' && *mesas <= '9'          ? mesas
                                                     : NULL;
}

static void begin_work(void) {
    mirrors_refresh();
    maps_copy_changes();
    cuda_before_gl_work();
}

/* Mesa's function of that name, which has the type of the stand-in's own. */
#define MESA(name) ((__typeof__(own_##name) *)mesa.eglGetProcAddress(#name))

static void own_glDrawPixels(GLsizei width, GLsizei height, GLenum format, GLenum type,
                             const void *pixels) {
    begin_work();
    MESA(glDrawPixels)(width, height, format, type, pixels);
    cuda_after_gl_work();
}

static void own_glGetTexImage(GLenum target, GLint level, GLenum format, GLenum type,
                              void *pixels) {
    begin_work();
    MESA(glGetTexImage)(target, level, format, type, pixels);
    cuda_after_gl_work();
}

static void own_glGetBufferSubData(GLenum target, GLintptr offset, GLsizeiptr size, void *bytes) {
    begin_work();
    MESA(glGetBufferSubData)(target, offset, size, bytes);
    cuda_after_gl_work();
}

static void own_glBegin(GLenum mode) {
    begin_work();
    MESA(glBegin)(mode);
}

static void own_glEnd(void) {
    MESA(glEnd)();
    cuda_after_gl_work();
}

function desktop_lookup(const char *name) {
#define ROW(name)                                                                                  \
    { #name, (function)own_##name }
    static const struct {
        const char *name;
        function own;
    } rows[] = {ROW(glBegin), ROW(glEnd), ROW(glDrawPixels), ROW(glGetTexImage),
                ROW(glGetBufferSubData)};
    for (int i = 0; name && i < COUNT(rows); i++) {
        if (strcmp(rows[i].name, name) == 0)
            return rows[i].own;
    }
    return mesa.eglGetProcAddress(name);
}
