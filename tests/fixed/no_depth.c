/* Turns a smooth triangle in a GLX window that has no depth buffer. */
#include <GL/glx.h>

#define SIDE 300

int main(void) {
    Display *display = XOpenDisplay(NULL);
    XVisualInfo *visual = display ? glXChooseVisual(display, DefaultScreen(display),
                                                    (int[]){GLX_RGBA, GLX_DOUBLEBUFFER, None})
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
    for (int frame = 0; frame < 10; frame++) {
        glClear(GL_COLOR_BUFFER_BIT);
        glRotatef(17, 0, 0, 1);
        glBegin(GL_TRIANGLES);
        for (int corner = 0; corner < 3; corner++) {
            glColor3f(corner == 0, corner == 1, corner == 2);
            glVertex2f(corner == 1 ? 1 : -0.5f, corner == 2 ? 0.9f : -0.4f);
        }
        glEnd();
        glXSwapBuffers(display, window);
    }
    return 0;
}
