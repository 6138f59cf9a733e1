#include "replay/player/render_mode.h"
#include "core/api/gl.h"

void render_mode_give_buffers(void) {
    static GLuint hits[4];
    static GLfloat vertices[4];
    gl.RenderMode(GL_RENDER);
    gl.SelectBuffer(COUNT_OF(hits), hits);
    gl.FeedbackBuffer(COUNT_OF(vertices), GL_2D, vertices);
    gl_take_error();
}
