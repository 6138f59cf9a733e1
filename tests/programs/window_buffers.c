/* usage: window_buffers MODE. Six frames of compatibility OpenGL in a GLX window.
 *
 * Frame N paints column N of 8 red, at half depth. What else happens is told by each mode's
 * function. */
#define GL_GLEXT_PROTOTYPES
#include <GL/glx.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SIDE 32
#define COLUMN (SIDE / 8)

static Display *display;
static Window window;
static GLXFBConfig config;

static void fill(int column, int columns, float red, float green, float blue) {
    glEnable(GL_SCISSOR_TEST);
    glScissor(column * COLUMN, 0, columns * COLUMN, SIDE);
    glClearColor(red, green, blue, 1);
    glClearDepth(columns == 1 ? 0.5 : 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glDisable(GL_SCISSOR_TEST);
}

static void paint(int frame) {
    fill(0, 8, 0, 0, 1);
    fill(frame, 1, 1, 0, 0);
}

/* The columns add up. */
static void single(int frame) {
    if (!frame) {
        fill(0, 8, 0, 0, 1);
        glFinish();
    } else {
        fill(frame, 1, 1, 0, 0);
        glFlush();
    }
}

/* The same in the front buffer of two, while the back one is green. */
static void front(int frame) {
    glDrawBuffer(GL_BACK);
    fill(0, 8, 0, 1, 0);
    glDrawBuffer(GL_FRONT);
    if (!frame)
        fill(0, 8, 0, 0, 1);
    fill(frame, 1, 1, 0, 0);
    glFlush();
}

/* After each swap the front buffer gets a mark, which the next frame copies to column 7. It is
 * green after an odd frame. */
static void read_front(int frame) {
    glDrawBuffer(GL_BACK);
    paint(frame);
    glReadBuffer(GL_FRONT);
    glWindowPos2i(7 * COLUMN, 0);
    glCopyPixels(0, 0, COLUMN, SIDE, GL_COLOR);
    glXSwapBuffers(display, window);
    glDrawBuffer(GL_FRONT);
    fill(0, 1, (float)(1 - frame % 2), (float)(frame % 2), 0);
}

/* A green sheet on the front buffer lies behind the column that the back buffer's depths have. */
static void shared_depth(int frame) {
    static GLubyte green[SIDE * SIDE][3];
    for (int i = 0; i < SIDE * SIDE; i++)
        green[i][1] = 255;
    glDrawBuffer(GL_FRONT_AND_BACK);
    fill(0, 8, 0, 0, 1);
    glDrawBuffer(GL_BACK);
    fill(frame, 1, 1, 0, 0);
    glDrawBuffer(GL_FRONT);
    glEnable(GL_DEPTH_TEST);
    glWindowPos3f(0, 0, 0.75f);
    glDrawPixels(SIDE, SIDE, GL_RGB, GL_UNSIGNED_BYTE, green);
    glFlush();
}

/* Frame 0 leaves on all that could change jgfx's own reading and writing of the window. The columns
 * add up, since the window has one buffer. */
static void transfer(int frame) {
    if (!frame) {
        fill(0, 8, 0, 0, 1);
        glPixelTransferf(GL_RED_SCALE, 0.5f);
        glPixelTransferf(GL_GREEN_BIAS, 0.25f);
        glPixelMapfv(GL_PIXEL_MAP_B_TO_B, 2, (GLfloat[]){1, 0});
        glPixelTransferi(GL_MAP_COLOR, GL_TRUE);
        glPixelZoom(2, 2);
        glLogicOp(GL_INVERT);
        glEnable(GL_COLOR_LOGIC_OP);
        glAlphaFunc(GL_NEVER, 0);
        glEnable(GL_ALPHA_TEST);
        glReadBuffer(GL_NONE);
    } else {
        fill(frame, 1, 1, 0, 0);
    }
    glFlush();
}

/* The background is half blue before it is encoded. */
static void srgb(int frame) {
    glEnable(GL_FRAMEBUFFER_SRGB);
    if (!frame)
        fill(0, 8, 0, 0, 0.5f);
    else
        fill(frame, 1, 1, 0, 0);
    glFlush();
}

static void samples(int frame) {
    paint(frame);
    glXSwapBuffers(display, window);
}

/* X paints a pixmap red in even frames and green in odd ones, and column 7 shows it. */
static void rectangle_pixmap(int frame) {
    static Pixmap pixmap;
    static GLXPixmap bound;
    static GLuint texture, framebuffer;
    if (!frame) {
        pixmap = XCreatePixmap(display, window, COLUMN, SIDE, 24);
        bound = glXCreatePixmap(display, config, pixmap,
                                (int[]){GLX_TEXTURE_TARGET_EXT, GLX_TEXTURE_RECTANGLE_EXT,
                                        GLX_TEXTURE_FORMAT_EXT, GLX_TEXTURE_FORMAT_RGB_EXT, None});
        glGenTextures(1, &texture);
        glBindTexture(GL_TEXTURE_RECTANGLE, texture);
        glGenFramebuffers(1, &framebuffer);
    }
    GC pen = XCreateGC(display, pixmap, GCForeground,
                       &(XGCValues){.foreground = frame % 2 ? 0x00ff00 : 0xff0000});
    XFillRectangle(display, pixmap, pen, 0, 0, COLUMN, SIDE);
    XFreeGC(display, pen);
    glXWaitX();
    paint(frame);
    ((PFNGLXBINDTEXIMAGEEXTPROC)glXGetProcAddress((const GLubyte *)"glXBindTexImageEXT"))(
        display, bound, GLX_FRONT_LEFT_EXT, NULL);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_RECTANGLE, texture,
                           0);
    glBlitFramebuffer(0, 0, COLUMN, SIDE, 7 * COLUMN, 0, SIDE, SIDE, GL_COLOR_BUFFER_BIT,
                      GL_NEAREST);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    glXSwapBuffers(display, window);
}

static const struct mode {
    const char *name;
    void (*draw)(int frame);
    int has_two_buffers, samples, is_srgb;
} modes[] = {
    {"single", single, False, 0, False},
    {"front", front, True, 0, False},
    {"read_front", read_front, True, 0, False},
    {"shared_depth", shared_depth, True, 0, False},
    {"transfer", transfer, False, 0, False},
    {"srgb", srgb, False, 0, True},
    {"samples", samples, True, 4, False},
    {"rectangle_pixmap", rectangle_pixmap, True, 0, False},
    {0},
};

static bool open_window(const struct mode *mode) {
    const int wanted[][2] = {{GLX_DRAWABLE_TYPE, GLX_WINDOW_BIT | GLX_PIXMAP_BIT},
                             {GLX_DOUBLEBUFFER, mode->has_two_buffers},
                             {GLX_RED_SIZE, 8},
                             {GLX_DEPTH_SIZE, 24},
                             {GLX_SAMPLES, mode->samples},
                             {GLX_FRAMEBUFFER_SRGB_CAPABLE_ARB, mode->is_srgb},
                             {None}};
    int count = 0;
    GLXFBConfig *configs = (display = XOpenDisplay(NULL))
                               ? glXChooseFBConfig(display, DefaultScreen(display), *wanted, &count)
                               : NULL;
    if (!count)
        return false;
    XVisualInfo *visual = glXGetVisualFromFBConfig(display, config = configs[0]);
    Window root = DefaultRootWindow(display);
    XSetWindowAttributes attributes = {
        .colormap = XCreateColormap(display, root, visual->visual, AllocNone),
        .backing_store = Always};
    window =
        XCreateWindow(display, root, 0, 0, SIDE, SIDE, 0, visual->depth, InputOutput,
                      visual->visual, CWColormap | CWBorderPixel | CWBackingStore, &attributes);
    XMapWindow(display, window);
    XFree(visual);
    XFree(configs);
    return glXMakeCurrent(display, window,
                          glXCreateNewContext(display, config, GLX_RGBA_TYPE, NULL, True));
}

int main(int argc, char **argv) {
    const struct mode *mode = modes;
    while (argc == 2 && mode->name && strcmp(mode->name, argv[1]) != 0)
        mode++;
    if (argc != 2 || !mode->name || !open_window(mode))
        return 2;
    for (int frame = 0; frame < 6; frame++)
        mode->draw(frame);
    return glGetError() != GL_NO_ERROR;
}
