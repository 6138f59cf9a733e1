/* Window and stream producer surfaces: pbuffers that take turns as the back buffer. */
#include "driver.h"

enum {
    MAX_BUFFERS = 3
};

struct window {
    EGLDisplay display;
    struct native_window native;
    EGLSurface buffers[MAX_BUFFERS]; /* the first is also the program's handle */
    EGLStreamKHR stream;
    int swaps;
    bool is_age_known, is_damage_set; /* in this frame */
};

static struct map window_by_buffer;

static struct window *find(EGLSurface surface) {
    return map_get_pointer(&window_by_buffer, (uintptr_t)surface);
}

EGLSurface window_back_buffer(EGLSurface surface) {
    const struct window *window = find(surface);
    return window ? window->buffers[window->swaps % window->native.buffers] : surface;
}

static void window_destroy(struct window *window) {
    for (int i = 0; i < MAX_BUFFERS && window->buffers[i]; i++) {
        map_put(&window_by_buffer, (uintptr_t)window->buffers[i], 0);
        mesa.eglDestroySurface(window->display, window->buffers[i]);
    }
    stream_disconnect(window->stream);
    free(window);
}

EGLSurface window_create(EGLDisplay display, EGLConfig config, const struct native_window *native,
                         EGLStreamKHR stream) {
    if (!native || native->buffers < 1 || native->buffers > MAX_BUFFERS) {
        egl_result(EGL_BAD_NATIVE_WINDOW);
        return EGL_NO_SURFACE;
    }
    const EGLint size[] = {EGL_WIDTH, native->width, EGL_HEIGHT, native->height, EGL_NONE};
    struct window *window = allocate(sizeof *window);
    *window = (struct window){.display = display, .native = *native};
    for (int i = 0; i < native->buffers; i++) {
        window->buffers[i] = mesa.eglCreatePbufferSurface(display, config, size);
        if (!window->buffers[i]) {
            egl_result(mesa.eglGetError());
            window_destroy(window);
            return EGL_NO_SURFACE;
        }
        map_put_pointer(&window_by_buffer, (uintptr_t)window->buffers[i], window);
    }
    window->stream = stream;
    return window->buffers[0];
}

void windows_terminate(EGLDisplay display) {
    for (struct map_entry *entry = NULL; (entry = map_next(&window_by_buffer, entry));) {
        struct window *window = (struct window *)(uintptr_t)entry->value;
        if (window->display == display) {
            window_destroy(window);
            entry = NULL;
        }
    }
}

EGLSurface hook_eglCreateWindowSurface(EGLDisplay display, EGLConfig config,
                                       EGLNativeWindowType native, const EGLint *attributes) {
    return display_is_headless(display)
               ? window_create(display, config, (const struct native_window *)native, NULL)
               : mesa.eglCreateWindowSurface(display, config, native, attributes);
}

EGLSurface hook_eglCreatePlatformWindowSurface(EGLDisplay display, EGLConfig config, void *native,
                                               const EGLAttrib *attributes) {
    return display_is_headless(display)
               ? window_create(display, config, native, NULL)
               : mesa.eglCreatePlatformWindowSurface(display, config, native, attributes);
}

EGLSurface hook_eglCreatePlatformWindowSurfaceEXT(EGLDisplay display, EGLConfig config,
                                                  void *native, const EGLint *attributes) {
    return display_is_headless(display)
               ? window_create(display, config, native, NULL)
               : mesa.eglCreatePlatformWindowSurfaceEXT(display, config, native, attributes);
}

EGLBoolean hook_eglDestroySurface(EGLDisplay display, EGLSurface surface) {
    if (!find(surface))
        return mesa.eglDestroySurface(display, surface);
    window_destroy(find(surface));
    return egl_result(EGL_SUCCESS);
}

EGLSurface hook_eglGetCurrentSurface(EGLint which) {
    EGLSurface surface = mesa.eglGetCurrentSurface(which);
    return find(surface) ? find(surface)->buffers[0] : surface;
}

static bool is_drawn_to(EGLSurface surface) {
    return surface && surface == hook_eglGetCurrentSurface(EGL_DRAW);
}

EGLBoolean hook_eglQuerySurface(EGLDisplay display, EGLSurface surface, EGLint name,
                                EGLint *value) {
    if (name != EGL_BUFFER_AGE_EXT)
        return mesa.eglQuerySurface(display, surface, name, value);
    if (!is_drawn_to(surface))
        return egl_result(EGL_BAD_SURFACE);
    struct window *window = find(surface);
    *value = window && window->swaps >= window->native.buffers ? window->native.buffers : 0;
    if (window)
        window->is_age_known = true;
    return egl_result(EGL_SUCCESS);
}

EGLBoolean hook_eglSetDamageRegionKHR(EGLDisplay display, EGLSurface surface, EGLint *rectangles,
                                      EGLint count) {
    (void)display, (void)rectangles, (void)count;
    struct window *window = find(surface);
    if (!window || !is_drawn_to(surface))
        return egl_result(EGL_BAD_MATCH);
    if (!window->is_age_known || window->is_damage_set)
        return egl_result(EGL_BAD_ACCESS);
    window->is_damage_set = true;
    return egl_result(EGL_SUCCESS);
}

struct readback {
    const struct window *window;
    EGLSurface buffer;
    uint8_t *rgba;
};

static void read_buffer(void *data) {
    const struct readback *readback = data;
    const struct window *window = readback->window;
    mesa.eglMakeCurrent(window->display, readback->buffer, readback->buffer,
                        mesa.eglGetCurrentContext());
    mesa.glReadBuffer(GL_BACK);
    mesa.glReadPixels(0, 0, window->native.width, window->native.height, GL_RGBA, GL_UNSIGNED_BYTE,
                      readback->rgba);
}

/* The buffer is no longer current, since a producer has two. */
static void send_to_stream(const struct window *window, EGLSurface buffer) {
    struct readback readback = {.window = window,
                                .buffer = buffer,
                                .rgba = allocate(window->native.width * window->native.height * 4)};
    group_run(group_of_driver(window->display), read_buffer, &readback);
    stream_present(window->stream, window->native.width, window->native.height, readback.rgba);
    free(readback.rgba);
}

EGLBoolean hook_eglSwapBuffers(EGLDisplay display, EGLSurface surface) {
    struct window *window = find(surface);
    if (!window)
        return mesa.eglSwapBuffers(display, surface);
    if (!is_drawn_to(surface))
        return egl_result(EGL_BAD_SURFACE);
    EGLSurface finished = window_back_buffer(surface);
    mesa.glFinish();
    window->swaps++;
    window->is_age_known = window->is_damage_set = false;
    hook_eglMakeCurrent(display, surface, hook_eglGetCurrentSurface(EGL_READ),
                        mesa.eglGetCurrentContext());
    if (window->stream)
        send_to_stream(window, finished);
    return egl_result(EGL_SUCCESS);
}

/* Damage is a hint to the compositor; the whole buffer is shown either way. */
EGLBoolean hook_eglSwapBuffersWithDamageKHR(EGLDisplay display, EGLSurface surface,
                                            const EGLint *rectangles, EGLint count) {
    if (count < 0 || (count && !rectangles))
        return egl_result(EGL_BAD_PARAMETER);
    return hook_eglSwapBuffers(display, surface);
}

EGLBoolean hook_eglSwapBuffersWithDamageEXT(EGLDisplay display, EGLSurface surface,
                                            const EGLint *rectangles, EGLint count) {
    return hook_eglSwapBuffersWithDamageKHR(display, surface, rectangles, count);
}
