// Shapes for the fixed-function scenarios, in pixels once fixed_begin has run.
#pragma once
#include "draw.h"

#define FIXED_SCENARIO(name)                                                                       \
    { #name, .draw = (name), .context = CONTEXT_COMPATIBILITY }

static inline void fixed_begin(void) {
    glMatrixMode(GL_PROJECTION);
    glLoadIdentity();
    glOrtho(0, SIZE, 0, SIZE, -100, 100);
    glMatrixMode(GL_MODELVIEW);
}

static inline void fixed_color(unsigned color) {
    glColor3ub(color >> 16, color >> 8 & 0xff, color & 0xff);
}

// With the current colour and normal, and texture coordinates on units 0 and 1.
static inline void fixed_box(struct box box) {
    glBegin(GL_TRIANGLE_STRIP);
    for (int corner = 0; corner < 4; corner++) {
        float s = corner & 1, t = corner >> 1;
        glTexCoord2f(s, t);
        glMultiTexCoord2f(GL_TEXTURE1, t, s);
        glVertex3f(box.x + s * box.width, box.y + t * box.height, box.z + 20 * s);
    }
    glEnd();
}

static inline void observe_floats(const char *what, GLenum state, int count) {
    GLfloat values[16] = {0};
    glGetFloatv(state, values);
    observe_bytes(what, values, count * sizeof *values);
}
