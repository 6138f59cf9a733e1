#include "core/gl/attachment.h"

struct attachment_state attachment_get(GLenum target, GLenum point) {
#define ASK(pname) gl_attachment_parameter(target, point, GL_FRAMEBUFFER_ATTACHMENT_##pname)
    struct attachment_state state = {.type = (GLenum)ASK(OBJECT_TYPE)};
    if (state.type != GL_NONE)
        state.name = (GLuint)ASK(OBJECT_NAME);
    if (state.type == GL_TEXTURE) {
        state.level = ASK(TEXTURE_LEVEL);
        state.layer = ASK(TEXTURE_LAYER);
        state.views = ASK(TEXTURE_NUM_VIEWS_OVR);
        state.face = (GLenum)ASK(TEXTURE_CUBE_MAP_FACE);
        state.is_layered = ASK(LAYERED);
    }
#undef ASK
    gl_take_error();
    return state;
}

static int limit_of(GLenum pname) {
    GLint limit = gl_integer(pname);
    return limit < MAX_COLOR_BUFFERS ? limit : MAX_COLOR_BUFFERS;
}

int attachment_points(GLenum points[MAX_COLOR_BUFFERS + 2]) {
    int colors = limit_of(GL_MAX_COLOR_ATTACHMENTS);
    points[0] = GL_DEPTH_ATTACHMENT;
    points[1] = GL_STENCIL_ATTACHMENT;
    for (int i = 0; i < colors; i++)
        points[2 + i] = GL_COLOR_ATTACHMENT0 + (GLenum)i;
    return 2 + colors;
}

struct buffer_choices buffer_choices_get(void) {
    struct buffer_choices choices = {.read = (GLenum)gl_integer(GL_READ_BUFFER), .draw_count = 1};
    int limit = gl_integer(GL_DRAW_FRAMEBUFFER_BINDING) || gl_is_desktop()
                    ? limit_of(GL_MAX_DRAW_BUFFERS)
                    : 1;
    for (int i = 0; i < limit; i++) {
        if ((choices.draw[i] = (GLenum)gl_integer(GL_DRAW_BUFFER0 + (GLenum)i)))
            choices.draw_count = i + 1;
    }
    return choices;
}
