// An OpenGL ES 3 context on a GLFW window or, headless, on an EGL pbuffer.
#ifndef GL_APP_WINDOW_H
#define GL_APP_WINDOW_H

#include <EGL/egl.h>
#include <stdbool.h>

enum {
    WINDOW_WIDTH = 960,
    WINDOW_HEIGHT = 540
};

struct window {
    struct GLFWwindow *glfw; // NULL when headless
    EGLDisplay display;
    EGLSurface pbuffer;
    int width, height; // in pixels, which a scaled desktop makes larger than asked
};

// Makes the context current, or prints why not. Call window_finish either way.
bool window_init(struct window *window, bool headless);
void window_finish(struct window *window);
// Swaps. Returns false once the user has asked to quit.
bool window_present(struct window *window);

#endif
