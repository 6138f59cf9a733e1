#include "replay/player/portable/encoding.h"
#include "core/gl/window_buffer.h"

static bool is_turned_off;

/* A surface asks for the sRGB colour space only if the device's window could encode. */
static bool encodes_only_here(const struct player *player, const struct player_surface *surface,
                              GLenum target, GLenum binding) {
    EGLint space = EGL_GL_COLORSPACE_LINEAR;
    if (!surface || gl_integer(binding))
        return false;
    eglQuerySurface(player->host->display, surface->handle, EGL_GL_COLORSPACE, &space);
    bool encodes = gl_attachment_parameter(target, window_color_buffer(target),
                                           GL_FRAMEBUFFER_ATTACHMENT_COLOR_ENCODING) == GL_SRGB;
    return encodes && space == EGL_GL_COLORSPACE_LINEAR;
}

void encoding_begin_action(struct player *player, const struct call *call) {
    if (!player->context || !gl_is_desktop() || !gl.IsEnabled(GL_FRAMEBUFFER_SRGB))
        return;
    bool draws =
        encodes_only_here(player, player->draw, GL_DRAW_FRAMEBUFFER, GL_DRAW_FRAMEBUFFER_BINDING);
    /* The switch also works on a blit's other framebuffer. */
    if (call->info->canonical != CALL_glBlitFramebuffer)
        is_turned_off = draws;
    else if (draws || encodes_only_here(player, player->read, GL_READ_FRAMEBUFFER,
                                        GL_READ_FRAMEBUFFER_BINDING))
        player_notice(player, NOTICE_OTHER_SURFACE, "in a blit, a window that cannot encode sRGB");
    if (is_turned_off)
        gl.Disable(GL_FRAMEBUFFER_SRGB);
}

void encoding_end_action(void) {
    if (is_turned_off)
        gl.Enable(GL_FRAMEBUFFER_SRGB);
    is_turned_off = false;
}
