#include "paint.h"
#include "api.h"

struct egl_functions egl;
struct gl_functions gl;

void paint_background(int frame) {
    gl.ClearColor((float)(frame % 256) / 255, 0.4f, 0.8f, 1);
    gl.Clear(GL_COLOR_BUFFER_BIT);
}

void paint_corner(void) {
    gl.Enable(GL_SCISSOR_TEST);
    gl.Scissor(0, 0, 8, 4);
    gl.ClearColor(1, 1, 0, 1);
    gl.Clear(GL_COLOR_BUFFER_BIT);
    gl.Disable(GL_SCISSOR_TEST);
}
