// EGL, and two contexts that share objects and take turns on one pbuffer.
#include "operations.h"

#include <EGL/eglext.h>

static EGLDisplay display;
static EGLConfig config;
static EGLSurface surface;
static struct context contexts[2];

static void require(bool succeeded, const char *action) {
    if (!succeeded)
        fail("cannot %s (EGL error 0x%04x); OpenGL ES 3.2 on the surfaceless platform is needed",
             action, eglGetError());
}

static struct context *other_context(void) {
    return &contexts[current == &contexts[0]];
}

static void make_current(struct context *context) {
    require(eglMakeCurrent(display, surface, surface, context->handle), "make a context current");
    current = context;
}

static void start_context(struct context *context, EGLContext share) {
    static const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 2,
                                        EGL_NONE};
    context->handle = eglCreateContext(display, config, share, attributes);
    require(context->handle != EGL_NO_CONTEXT, "create a context");
    make_current(context);

    context->unpack.alignment = 4;
    context->framebuffers[0] = model_allocate(sizeof(struct framebuffer));
    context->draw_framebuffer = context->read_framebuffer = context->framebuffers[0];
    vertex_arrays_init();
    // A stock, so that even an early range finds objects that were made before it.
    for (int i = 0; i < 6; i++) {
        texture_pick();
        buffer_pick(HOLDS_ANYTHING);
    }
}

// eglChooseConfig takes sizes as minimums, and lists deeper colour first.
static void choose_config(void) {
    static const EGLint sizes[][2] = {
        {EGL_RED_SIZE, 8},    {EGL_GREEN_SIZE, 8},   {EGL_BLUE_SIZE, 8}, {EGL_ALPHA_SIZE, 8},
        {EGL_DEPTH_SIZE, 24}, {EGL_STENCIL_SIZE, 8}, {EGL_SAMPLES, 0}};
    static const EGLint attributes[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                                        EGL_OPENGL_ES3_BIT, EGL_NONE};
    EGLConfig configs[256];
    EGLint count = 0;
    require(eglChooseConfig(display, attributes, configs, LENGTH(configs), &count), "list configs");
    for (int i = 0; i < count; i++) {
        bool matches = true;
        for (int j = 0; j < LENGTH(sizes) && matches; j++) {
            EGLint size;
            matches =
                eglGetConfigAttrib(display, configs[i], sizes[j][0], &size) && size == sizes[j][1];
        }
        if (matches) {
            config = configs[i];
            return;
        }
    }
    require(false, "find an RGBA8 D24S8 pbuffer config");
}

void contexts_init(void) {
    static const EGLint size[] = {EGL_WIDTH, WINDOW_SIZE, EGL_HEIGHT, WINDOW_SIZE, EGL_NONE};
    display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    require(eglInitialize(display, NULL, NULL), "initialise EGL");
    choose_config();
    surface = eglCreatePbufferSurface(display, config, size);
    require(surface != EGL_NO_SURFACE, "create a pbuffer");
    start_context(&contexts[0], EGL_NO_CONTEXT);

    // Swapping a pbuffer changes nothing, so this one clear defines it for good.
    framebuffer_clear_color(0, AS_FLOAT);
    glClearBufferfi(GL_DEPTH_STENCIL, 0, 1, random_below(256));
}

void contexts_swap_buffers(void) {
    require(eglSwapBuffers(display, surface), "swap buffers");
}

void contexts_finish(void) {
    glFinish();
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    for (int i = 0; i < LENGTH(contexts); i++)
        if (contexts[i].handle)
            eglDestroyContext(display, contexts[i].handle);
    eglDestroySurface(display, surface);
    eglTerminate(display);
    eglReleaseThread();
}

static void switch_context(void) {
    struct context *next = other_context();
    glFinish();
    if (next->handle)
        make_current(next);
    else
        start_context(next, current->handle);
}

// The second context gets less time, which lets the first build up deep state.
static void return_to_first_context(void) {
    if (current != &contexts[0])
        switch_context();
}

static void hand_over_objects(void) {
    struct context *other = other_context();
    if (!other->handle)
        return;
    for (int i = 0; i < LENGTH(current->textures); i++) {
        struct image *texture = current->textures[i];
        if (texture && !other->textures[i] && !texture_is_held(texture) && random_chance(50)) {
            other->textures[i] = texture;
            current->textures[i] = NULL;
        }
    }
    // Slot 0 stays, so that there is always a buffer to read back.
    for (int i = 1; i < LENGTH(current->buffers); i++) {
        struct buffer *buffer = current->buffers[i];
        if (buffer && !other->buffers[i] && !buffer_is_held(buffer) && random_chance(50)) {
            other->buffers[i] = buffer;
            current->buffers[i] = NULL;
        }
    }
}

// The texture lives on, nameless, wherever the other context has it bound or attached.
static void delete_other_contexts_texture(void) {
    struct image **slot = &other_context()->textures[random_below(LENGTH(current->textures))];
    if (*slot)
        glDeleteTextures(1, &(*slot)->name);
    *slot = NULL;
}

const struct operation context_operations[] = {
    OPERATION(2, switch_context),
    OPERATION(10, return_to_first_context),
    OPERATION(8, hand_over_objects),
    OPERATION(4, delete_other_contexts_texture),
    OPERATIONS_END,
};
