// Plain state of the core profile, set in frame 0 and never again.
#include "draw.h"

// Desktop OpenGL starts with the conversion off, and OpenGL ES with it on.
static void srgb_conversion_left_on(int frame) {
    static GLuint framebuffer, texture;
    if (frame == 0) {
        framebuffer = framebuffer_create();
        texture = attach_texture(GL_COLOR_ATTACHMENT0, GL_SRGB8_ALPHA8);
        glEnable(GL_FRAMEBUFFER_SRGB);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glClear(GL_COLOR_BUFFER_BIT);
    paint(bar(frame), GREEN);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    show_texture(texture, WHOLE);
}

static const struct scenario scenarios[] = {
    {"srgb_conversion_left_on", .draw = srgb_conversion_left_on},
    {0},
};
DESKTOP_THEME(scenarios)
