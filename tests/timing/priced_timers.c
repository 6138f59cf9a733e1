/* Preloaded into jgfx, gives a driver timer queries that follow a price list and no clock. In
 * microseconds: 10 a query, 1 a vertex, 0.1 a pixel of the viewport that the scissor leaves, and 1
 * more for such a pixel if the program's "image" is a texture over one texel wide. In each
 * context, the first dispatch and the first blit that reaches a pixel cost 100,000. */
#include <EGL/egl.h>
#include <GLES3/gl32.h>
#include <GLES2/gl2ext.h>
#include <dlfcn.h>
#include <stdbool.h>
#include <string.h>
#include <time.h>

#define QUERY_COUNT 64

typedef void (*function)(void);

static GLuint64 elapsed[QUERY_COUNT];
static GLuint running;
static bool has_blitted, has_dispatched;
/* jgfx checks the timers against its clock, with a long draw and a tiny one. */
static GLuint64 *checked, check_began;

static function real(const char *name) {
    return ((function(*)(const char *))dlsym(RTLD_NEXT, "eglGetProcAddress"))(name);
}

static GLuint64 now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (GLuint64)time.tv_sec * 1000000000 + (GLuint64)time.tv_nsec;
}

static void get_integer(GLenum pname, GLint *value) {
    if (pname == GL_GPU_DISJOINT_EXT)
        *value = 0;
    else
        ((PFNGLGETINTEGERVPROC)real("glGetIntegerv"))(pname, value);
}

static void begin_query(GLenum target, GLuint query) {
    (void)target;
    elapsed[running = query % QUERY_COUNT] = 10000;
}

static void end_query(GLenum target) {
    (void)target;
    running = 0;
}

static void get_result(GLuint query, GLenum pname, GLuint64 *result) {
    (void)pname;
    *result = elapsed[query % QUERY_COUNT];
}

static void finish(void) {
    real("glFinish")();
    if (checked)
        *checked = now() - check_began;
    checked = NULL;
}

static GLuint64 count_pixels(void) {
    GLint view[4], box[4];
    GLuint64 pixels = 1;
    bool scissors = ((PFNGLISENABLEDPROC)real("glIsEnabled"))(GL_SCISSOR_TEST);
    get_integer(GL_VIEWPORT, view);
    get_integer(scissors ? GL_SCISSOR_BOX : GL_VIEWPORT, box);
    for (int i = 2; i < 4; i++)
        pixels *= (GLuint64)(view[i] < box[i] ? view[i] : box[i]);
    return pixels;
}

static bool has_uniform(const char *name) {
    GLint program;
    get_integer(GL_CURRENT_PROGRAM, &program);
    return ((PFNGLGETUNIFORMLOCATIONPROC)real("glGetUniformLocation"))((GLuint)program, name) >= 0;
}

static void draw_instanced(GLenum mode, GLint first, GLsizei count, GLsizei instances) {
    GLint width = 0;
    if (has_uniform("image"))
        ((PFNGLGETTEXLEVELPARAMETERIVPROC)real("glGetTexLevelParameteriv"))(
            GL_TEXTURE_2D, 0, GL_TEXTURE_WIDTH, &width);
    elapsed[running] +=
        1000 * (GLuint64)count * (GLuint64)instances + count_pixels() * (width > 1 ? 1100 : 100);
    ((PFNGLDRAWARRAYSINSTANCEDPROC)real("glDrawArraysInstanced"))(mode, first, count, instances);
}

static void draw(GLenum mode, GLint first, GLsizei count) {
    if (!has_uniform("turns")) {
        draw_instanced(mode, first, count, 1);
    } else if (count_pixels() > 1) {
        check_began = now();
        checked = &elapsed[running];
        nanosleep(&(struct timespec){.tv_nsec = 40000000}, NULL);
    }
}

static void pay_once(bool *has_paid) {
    elapsed[running] += *has_paid ? 0 : 100000000;
    *has_paid = true;
}

static void blit(GLint x0, GLint y0, GLint x1, GLint y1, GLint to_x0, GLint to_y0, GLint to_x1,
                 GLint to_y1, GLbitfield mask, GLenum filter) {
    if (count_pixels())
        pay_once(&has_blitted);
    ((PFNGLBLITFRAMEBUFFERPROC)real("glBlitFramebuffer"))(x0, y0, x1, y1, to_x0, to_y0, to_x1,
                                                          to_y1, mask, filter);
}

/* For each workgroup: 1 us, 20 more unless an experiment ends the shader at once, and 5 more for
 * memory unless it has changed the shader at all. */
static GLuint64 price_group(void) {
    GLint program, ask[4];
    get_integer(GL_CURRENT_PROGRAM, &program);
    GLint location =
        ((PFNGLGETUNIFORMLOCATIONPROC)real("glGetUniformLocation"))((GLuint)program, "jgfx_ask");
    if (location < 0)
        return has_uniform("earlier") ? 26000 : 0;
    ((PFNGLGETUNIFORMIVPROC)real("glGetUniformiv"))((GLuint)program, location, ask);
    return ask[2] ? 1000 : 21000;
}

static void dispatch(GLuint x, GLuint y, GLuint z) {
    elapsed[running] += price_group() * x * y * z;
    pay_once(&has_dispatched);
    ((PFNGLDISPATCHCOMPUTEPROC)real("glDispatchCompute"))(x, y, z);
}

EGLContext eglCreateContext(EGLDisplay display, EGLConfig config, EGLContext shared,
                            const EGLint *attributes) {
    has_blitted = has_dispatched = false;
    return ((PFNEGLCREATECONTEXTPROC)dlsym(RTLD_NEXT, "eglCreateContext"))(display, config, shared,
                                                                           attributes);
}

function eglGetProcAddress(const char *name) {
    static const struct {
        const char *name;
        function replacement;
    } rows[] = {{"glBeginQuery", (function)begin_query},
                {"glEndQuery", (function)end_query},
                {"glGetQueryObjectui64vEXT", (function)get_result},
                {"glGetIntegerv", (function)get_integer},
                {"glFinish", finish},
                {"glBlitFramebuffer", (function)blit},
                {"glDispatchCompute", (function)dispatch},
                {"glDrawArrays", (function)draw},
                {"glDrawArraysInstanced", (function)draw_instanced}};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) {
        if (strcmp(name, rows[i].name) == 0)
            return rows[i].replacement;
    }
    return real(name);
}
