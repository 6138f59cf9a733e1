#include "core/gl/window_buffer.h"

/* Front and back, left and right. */
#define MAX_WINDOW_BUFFERS 4

unsigned window_sides_of(GLenum buffer) {
    switch (buffer) {
    case GL_NONE:
        return 0;
    case GL_FRONT:
    case GL_FRONT_LEFT:
        return WINDOW_FRONT;
    case GL_BACK:
    case GL_BACK_LEFT:
        return WINDOW_BACK;
    case GL_LEFT:
    case GL_FRONT_AND_BACK:
        return WINDOW_FRONT | WINDOW_BACK;
    default:
        return WINDOW_OTHER;
    }
}

unsigned window_sides_drawn(void) {
    GLint count = gl_integer(GL_MAX_DRAW_BUFFERS);
    unsigned sides = 0;
    for (GLint i = 0; i < count && i < MAX_WINDOW_BUFFERS; i++)
        sides |= window_sides_of((GLenum)gl_integer(GL_DRAW_BUFFER0 + (GLenum)i));
    return sides;
}

GLenum window_color_buffer(GLenum target) {
    if (!gl_is_desktop())
        return GL_BACK;
    return gl_attachment_parameter(target, GL_BACK_LEFT, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE)
               ? GL_BACK_LEFT
               : GL_FRONT_LEFT;
}

static bool is_left(GLenum buffer) {
    return window_sides_of(buffer) & (WINDOW_FRONT | WINDOW_BACK);
}

/* Of several buffers, the recorder follows the back one. */
static void keep_one(GLenum *buffers, size_t count, GLenum host_buffer) {
    size_t kept = count;
    for (size_t i = 0; i < count; i++) {
        if (is_left(buffers[i]) && (kept == count || window_sides_of(buffers[i]) == WINDOW_BACK))
            kept = i;
    }
    for (size_t i = 0; i < count; i++)
        buffers[i] = i == kept ? host_buffer : GL_NONE;
}

bool window_choose_only(bool is_read, GLenum *buffers, size_t count) {
    keep_one(buffers, count,
             window_color_buffer(is_read ? GL_READ_FRAMEBUFFER : GL_DRAW_FRAMEBUFFER));
    return count != 1 || !*buffers ||
           !is_left((GLenum)gl_integer(is_read ? GL_READ_BUFFER : GL_DRAW_BUFFER0));
}

GLenum window_read_begin(bool is_front) {
    GLenum previous = (GLenum)gl_integer(GL_READ_BUFFER);
    GLenum wanted = is_front ? GL_FRONT_LEFT : window_color_buffer(GL_READ_FRAMEBUFFER);
    if (window_sides_of(previous) != window_sides_of(wanted))
        gl.ReadBuffer(wanted);
    return previous;
}

void window_read_end(GLenum previous) {
    if ((GLenum)gl_integer(GL_READ_BUFFER) != previous)
        gl.ReadBuffer(previous);
}
