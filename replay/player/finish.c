#include "replay/player/finish.h"
#include "core/gl/quirks.h"

GLuint finish_hide_window(void) {
    GLuint framebuffer = 0;
    if (quirk_is_present(QUIRK_FLUSH_COPIES_SURFACE) && !gl_integer(GL_DRAW_FRAMEBUFFER_BINDING))
        gl.GenFramebuffers(1, &framebuffer);
    if (framebuffer)
        gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    return framebuffer;
}

void finish_drawing(void) {
    GLuint framebuffer = finish_hide_window();
    gl.Finish();
    if (framebuffer)
        gl.DeleteFramebuffers(1, &framebuffer);
}
