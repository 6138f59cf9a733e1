/* Desktop OpenGL through GLX, which jgfx must leave alone. */
#include <GL/glx.h>
#include <stdio.h>

int main(void) {
    int wanted[] = {GLX_RGBA, GLX_DOUBLEBUFFER, GLX_RED_SIZE, 8, None};
    Display *display = XOpenDisplay(NULL);
    XVisualInfo *visual = display ? glXChooseVisual(display, DefaultScreen(display), wanted) : NULL;
    if (!visual)
        return 99;
    Window root = DefaultRootWindow(display);
    XSetWindowAttributes attributes = {
        .colormap = XCreateColormap(display, root, visual->visual, AllocNone)};
    Window window = XCreateWindow(display, root, 0, 0, 32, 24, 0, visual->depth, InputOutput,
                                  visual->visual, CWColormap | CWBorderPixel, &attributes);
    XMapWindow(display, window);
    glXMakeCurrent(display, window, glXCreateContext(display, visual, NULL, True));
    for (int frame = 0; frame < 3; frame++) {
        GLubyte pixel[4] = {0};
        glClearColor((float)frame / 255, 0.4f, 0.8f, 1);
        glClear(GL_COLOR_BUFFER_BIT);
        glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
        printf("read %d %d %d\n", pixel[0], pixel[1], pixel[2]);
        glXSwapBuffers(display, window);
    }
    XFree(visual);
    return 0;
}
