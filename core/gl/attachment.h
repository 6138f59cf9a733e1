/* Reads a bound framebuffer object. */
#pragma once
#include "core/api/gl.h"

/* Of draw buffers, and of colour attachments. */
#define MAX_COLOR_BUFFERS 32

struct attachment_state {
    GLenum type; /* GL_TEXTURE, GL_RENDERBUFFER or GL_NONE */
    GLuint name; /* which a deleted object keeps */
    /* The rest is 0 unless it is a texture. Beware of QUIRK_LAYER_MISREPORTED. */
    GLint level, layer, views;
    GLenum face;
    bool is_layered;
};

struct attachment_state attachment_get(GLenum target, GLenum point);
/* Depth, stencil, and then each colour attachment. Returns how many. */
int attachment_points(GLenum points[MAX_COLOR_BUFFERS + 2]);

/* Of the bound read framebuffer, and of the bound draw framebuffer. */
struct buffer_choices {
    GLenum read, draw[MAX_COLOR_BUFFERS];
    int draw_count; /* up to the last that is not GL_NONE, and at least 1 */
};

struct buffer_choices buffer_choices_get(void);
