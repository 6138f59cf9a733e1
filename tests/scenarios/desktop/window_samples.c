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

static const struct scenario scenarios[] = {
    {"window_samples_kept", .draw = window_samples_kept, .keeps_pixels = true,
     .context = CONTEXT_COMPATIBILITY, .samples = 4},
    {0},
};
DESKTOP_THEME(scenarios)
