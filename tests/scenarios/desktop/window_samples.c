// A multisampled window that is never cleared whole, as under a toolkit's panels.
#include "draw.h"

static void slanted_triangle(int frame, unsigned color) {
    float shift = (float)frame / 9;
    glColor3ub(color >> 16 & 0xff, color >> 8 & 0xff, color & 0xff);
    glBegin(GL_TRIANGLES);
    glVertex3f(-0.9f + shift, -0.9f, -0.93f);
    glVertex3f(-0.2f + shift, -0.6f + shift, 0.31f);
    glVertex3f(-0.8f + shift, 0.95f, 0.97f);
    glEnd();
}

// Each later draw picks out samples, by their exact depth or by their stencil.
static void window_samples_kept(int frame) {
    glEnable(GL_DEPTH_TEST);
    glEnable(GL_STENCIL_TEST);
    glDepthFunc(GL_LESS);
    glStencilFunc(GL_ALWAYS, frame + 1, 0xff);
    glStencilOp(GL_KEEP, GL_KEEP, GL_REPLACE);
    slanted_triangle(frame, frame_color(frame));
    glStencilOp(GL_KEEP, GL_KEEP, GL_KEEP);
    glDepthFunc(GL_EQUAL);
    slanted_triangle(frame - 2, WHITE);
    glDisable(GL_DEPTH_TEST);
    glStencilFunc(GL_EQUAL, frame - 3, 0xff);
    if (frame >= RANGE_FIRST) {
        glColor3f(0, 0.5f, 1);
        glRectf(-1, -1, 1, 0);
    }
}

// Its colours are never converted, since GL_FRAMEBUFFER_SRGB stays off.
static void srgb_window_samples_kept(int frame) {
    if (frame == 0) {
        const EGLint attributes[] = {
            EGL_WIDTH, SIZE, EGL_HEIGHT, SIZE, EGL_GL_COLORSPACE, EGL_GL_COLORSPACE_SRGB, EGL_NONE};
        harness.surface = eglCreatePbufferSurface(harness.display, harness.config, attributes);
        require(harness.surface != EGL_NO_SURFACE, "an sRGB pbuffer");
        harness_make_current(harness.surface, harness.context);
        glClear(GL_COLOR_BUFFER_BIT);
    }
    slanted_triangle(frame, frame_color(frame));
}

static const struct scenario scenarios[] = {
    {"window_samples_kept", .draw = window_samples_kept, .keeps_pixels = true,
     .context = CONTEXT_COMPATIBILITY, .samples = 4},
    {"srgb_window_samples_kept", .draw = srgb_window_samples_kept, .keeps_pixels = true,
     .context = CONTEXT_COMPATIBILITY, .samples = 4},
    {0},
};
DESKTOP_THEME(scenarios)
