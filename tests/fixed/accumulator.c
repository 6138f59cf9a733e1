/* Blurs a moving triangle in an accumulation buffer that no frame clears, in a GLX window.
 * Prints a hash of each frame. */
#include <GL/glx.h>
#include <stdio.h>

#define SIDE 300

static void draw(int frame) {
    glClear(GL_COLOR_BUFFER_BIT);
    glRotatef(17, 0, 0, 1);
    glBegin(GL_TRIANGLES);
    for (int corner = 0; corner < 3; corner++) {
        glColor3f(corner == 0, corner == 1, corner == 2);
        glVertex2f(corner == 1 ? 1 : -0.5f, corner == 2 ? 0.9f : -0.4f);
    }
    glEnd();
    glAccum(GL_MULT, 0.83f);
    glAccum(GL_ACCUM, 0.17f);
    glScissor(frame, 3, 9, 20);
    glEnable(GL_SCISSOR_TEST);
    if (frame % 2)
        glAccum(GL_ADD, -0.11f);
    else if (frame % 4)
        glAccum(GL_LOAD, 0.6f);
    else
        glClear(GL_ACCUM_BUFFER_BIT);
    glDisable(GL_SCISSOR_TEST);
    /* The larger scales show the low bits, and the negative one what lies below 0. */
    glAccum(GL_RETURN, 1);
    glColorMask(GL_FALSE, GL_TRUE, GL_FALSE, GL_FALSE);
    glAccum(GL_RETURN, frame % 2 ? -40 : 5);
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
}

int main(void) {
    Display *display = XOpenDisplay(NULL);
    XVisualInfo *visual =
        display ? glXChooseVisual(display, DefaultScreen(display),
                                  (int[]){GLX_RGBA, GLX_DEPTH_SIZE, 24, GLX_DOUBLEBUFFER,
                                          GLX_ACCUM_RED_SIZE, 16, None})
                : NULL;
    if (!visual)
        return 1;
    Window root = DefaultRootWindow(display);
    XSetWindowAttributes attributes = {
        .colormap = XCreateColormap(display, root, visual->visual, AllocNone)};
    Window window = XCreateWindow(display, root, 0, 0, SIDE, SIDE, 0, visual->depth, InputOutput,
                                  visual->visual, CWColormap | CWBorderPixel, &attributes);
    glXMakeCurrent(display, window, glXCreateContext(display, visual, NULL, True));
    XFree(visual);
    glClearAccum(0.3f, 0.01f, 0.7f, 1);
    glClear(GL_ACCUM_BUFFER_BIT);
    for (int frame = 0; frame < 10; frame++) {
        static GLubyte pixels[SIDE * SIDE * 4];
        unsigned hash = 0;
        draw(frame);
        glReadPixels(0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
        for (size_t i = 0; i < sizeof pixels; i++)
            hash = hash * 31 + pixels[i];
        printf("%x %x\n", hash, glGetError());
        glXSwapBuffers(display, window);
    }
    return 0;
}
