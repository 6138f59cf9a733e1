/* Scratch textures, and blits to and from them. */
#include "core/api/pixel_codec.h"
#include "core/gl/image.h"
#include "core/gl/state_table.h"

bool image_create_scratch(const struct image *like, struct image *scratch) {
    *scratch = *like;
    scratch->target = like->samples ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D;
    scratch->level = scratch->layer = scratch->border = 0;
    scratch->layers = 1;
    /* Textures need not come in the other widths of stencil. */
    if (like->format == GL_STENCIL_INDEX)
        scratch->internal_format = GL_STENCIL_INDEX8;
    gl_take_error();
    gl.GenTextures(1, &scratch->name);
    gl.BindTexture(scratch->target, scratch->name);
    if (like->samples) {
        (gl_is_desktop() ? gl.TexImage2DMultisample : gl.TexStorage2DMultisample)(
            scratch->target, like->samples, scratch->internal_format, like->width, like->height,
            GL_TRUE);
    } else {
        gl.TexImage2D(GL_TEXTURE_2D, 0, (GLint)image_allocated_format(scratch), like->width,
                      like->height, 0, like->format, like->type, NULL);
        gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    }
    return !gl_take_error();
}

/* A blit minds only the first viewport's test, and glEnable would set those of all. */
static void set_first_scissor(bool is_on) {
    if (gl_integer(GL_MAX_VIEWPORTS_OES) > 1)
        (is_on ? gl.Enablei : gl.Disablei)(GL_SCISSOR_TEST, 0);
    else
        gl_set_enabled(GL_SCISSOR_TEST, is_on);
}

bool image_lift_srgb(void) {
    bool converts = gl_is_desktop() && gl.IsEnabled(GL_FRAMEBUFFER_SRGB);
    if (converts)
        gl.Disable(GL_FRAMEBUFFER_SRGB);
    return converts;
}

static bool blit(const struct image *image, int bottom, int top) {
    bool is_scissored = gl.IsEnabled(GL_SCISSOR_TEST), converts = image_lift_srgb();
    struct state_value rectangles;
    if (is_scissored)
        set_first_scissor(false);
    gl_await_stores();
    window_rectangles_lift(&rectangles);
    gl.BlitFramebuffer(0, 0, image->width, image->height, 0, bottom, image->width, top,
                       image_buffer_bits(image), GL_NEAREST);
    bool copied = !gl_take_error();
    window_rectangles_restore(&rectangles);
    if (is_scissored)
        set_first_scissor(true);
    if (converts)
        gl.Enable(GL_FRAMEBUFFER_SRGB);
    return copied;
}

bool image_blit(const struct image *image) {
    return blit(image, 0, image->height);
}

bool image_blit_upside_down(const struct image *image) {
    return blit(image, image->height, 0);
}

static bool blit_between(const struct image *from, const struct image *to) {
    GLuint framebuffers[2];
    gl.GenFramebuffers(2, framebuffers);
    gl.BindFramebuffer(GL_READ_FRAMEBUFFER, framebuffers[0]);
    image_attach(from, GL_READ_FRAMEBUFFER);
    gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffers[1]);
    image_attach(to, GL_DRAW_FRAMEBUFFER);
    bool was_copied = image_blit(from);
    gl.DeleteFramebuffers(2, framebuffers);
    return was_copied;
}

/* A raw copy wants both images to have been given the same sized format, and a blit does not. */
bool image_copy(const struct image *from, const struct image *to) {
    bool may_blit = gl_is_desktop();
    if (may_blit && from->row && from->row->flags & FORMAT_UNSIZED && blit_between(from, to))
        return true;
    gl_take_error();
    gl.CopyImageSubData(from->name, from->target, from->level, 0, 0, from->layer, to->name,
                        to->target, to->level, 0, 0, to->layer, from->width, from->height, 1);
    return !gl_take_error() || (may_blit && blit_between(from, to));
}
