/* A camera viewer of the kind that many Jetson programs have: a GLX window, a texture that each
 * frame fills, and boxes and labels drawn with glBegin and an X font. The camera is made up.
 *
 *     jgfx-capture glx_viewer --frames 100-102
 *
 * usage: glx_viewer [FRAMES]   Without a count it runs until a key is pressed or it is closed. */
#include <GL/glx.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    CAMERA_WIDTH = 320,
    CAMERA_HEIGHT = 180,
    ZOOM = 2,
    BALL_RADIUS = 22,
    GLYPH_COUNT = 128
};

struct viewer {
    Display *display;
    Window window;
    int width, height;
    GLuint glyphs; /* the first of the font's lists, or 0 */
};

struct point {
    float x, y;
};

static struct point ball_at(long frame) {
    return (struct point){CAMERA_WIDTH * (0.5f + 0.35f * sinf((float)frame * 0.031f)),
                          CAMERA_HEIGHT * (0.55f + 0.25f * cosf((float)frame * 0.047f))};
}

/* A ball before a chequered wall, with the top row first. */
static void read_camera(long frame, GLubyte pixels[CAMERA_HEIGHT][CAMERA_WIDTH][3]) {
    struct point ball = ball_at(frame);
    for (int y = 0; y < CAMERA_HEIGHT; y++) {
        for (int x = 0; x < CAMERA_WIDTH; x++) {
            float distance = hypotf((float)x - ball.x, (float)y - ball.y) / BALL_RADIUS;
            float light = distance < 1 ? 1 - 0.6f * distance * distance : 0;
            int wall = 50 + (x / 20 + y / 20) % 2 * 25 + y / 4;
            pixels[y][x][0] = (GLubyte)(light > 0 ? 250 * light : (float)wall);
            pixels[y][x][1] = (GLubyte)(light > 0 ? 130 * light : (float)wall + 8);
            pixels[y][x][2] = (GLubyte)(light > 0 ? 30 * light : (float)wall + 24);
        }
    }
}

static bool open_window(struct viewer *viewer) {
    Display *display = viewer->display = XOpenDisplay(NULL);
    int wanted[] = {GLX_RGBA, GLX_DOUBLEBUFFER, GLX_RED_SIZE, 8, None};
    XVisualInfo *visual = display ? glXChooseVisual(display, DefaultScreen(display), wanted) : NULL;
    if (!visual)
        return false;
    Window root = DefaultRootWindow(display);
    XSetWindowAttributes attributes = {
        .colormap = XCreateColormap(display, root, visual->visual, AllocNone),
        .event_mask = KeyPressMask | StructureNotifyMask};
    viewer->window = XCreateWindow(
        display, root, 0, 0, (unsigned)viewer->width, (unsigned)viewer->height, 0, visual->depth,
        InputOutput, visual->visual, CWColormap | CWBorderPixel | CWEventMask, &attributes);
    XStoreName(display, viewer->window, "glx_viewer");
    XSetWMProtocols(display, viewer->window, (Atom[]){XInternAtom(display, "WM_DELETE_WINDOW", 0)},
                    1);
    XMapWindow(display, viewer->window);
    GLXContext context = glXCreateContext(display, visual, NULL, True);
    XFree(visual);
    return context && glXMakeCurrent(display, viewer->window, context);
}

static void prepare(struct viewer *viewer) {
    XFontStruct *font = XLoadQueryFont(viewer->display, "fixed");
    GLuint texture;
    if (font) {
        viewer->glyphs = glGenLists(GLYPH_COUNT);
        glXUseXFont(font->fid, 0, GLYPH_COUNT, (int)viewer->glyphs);
        glListBase(viewer->glyphs);
    }
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB8, CAMERA_WIDTH, CAMERA_HEIGHT, 0, GL_RGB,
                 GL_UNSIGNED_BYTE, NULL);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glMatrixMode(GL_PROJECTION);
    glOrtho(0, CAMERA_WIDTH, CAMERA_HEIGHT, 0, -1, 1);
}

static void draw_box(GLenum mode, struct point from, struct point to) {
    glBegin(mode);
    for (int corner = 0; corner < 4; corner++) {
        bool is_right = corner == 1 || corner == 2, is_low = corner >= 2;
        glTexCoord2f(is_right, is_low);
        glVertex2f(is_right ? to.x : from.x, is_low ? to.y : from.y);
    }
    glEnd();
}

static void draw_picture(long frame) {
    static GLubyte pixels[CAMERA_HEIGHT][CAMERA_WIDTH][3];
    read_camera(frame, pixels);
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, CAMERA_WIDTH, CAMERA_HEIGHT, GL_RGB, GL_UNSIGNED_BYTE,
                    pixels);
    glColor3f(1, 1, 1);
    glEnable(GL_TEXTURE_2D);
    draw_box(GL_QUADS, (struct point){0, 0}, (struct point){CAMERA_WIDTH, CAMERA_HEIGHT});
    glDisable(GL_TEXTURE_2D);
}

static void draw_detection(const struct viewer *viewer, struct point ball, const char *label) {
    struct point from = {ball.x - BALL_RADIUS, ball.y - BALL_RADIUS},
                 to = {ball.x + BALL_RADIUS, ball.y + BALL_RADIUS};
    glEnable(GL_BLEND);
    glColor4f(0, 1, 0, 0.2f);
    draw_box(GL_QUADS, from, to);
    glDisable(GL_BLEND);
    draw_box(GL_LINE_LOOP, from, to);
    glRasterPos2f(from.x, from.y - 3);
    if (viewer->glyphs)
        glCallLists((GLsizei)strlen(label), GL_UNSIGNED_BYTE, label);
}

/* False once the user has had enough. */
static bool take_events(struct viewer *viewer) {
    while (XPending(viewer->display)) {
        XEvent event;
        XNextEvent(viewer->display, &event);
        if (event.type == KeyPress || event.type == ClientMessage)
            return false;
        if (event.type == ConfigureNotify) {
            viewer->width = event.xconfigure.width;
            viewer->height = event.xconfigure.height;
        }
    }
    return true;
}

int main(int argc, char **argv) {
    struct viewer viewer = {.width = CAMERA_WIDTH * ZOOM, .height = CAMERA_HEIGHT * ZOOM};
    char *end = "";
    long count = argc > 1 ? strtol(argv[1], &end, 10) : -1;
    if (argc > 2 || *end || (argc > 1 && count <= 0)) {
        fputs("usage: glx_viewer [FRAMES]\n", stderr);
        return 2;
    }
    if (!open_window(&viewer)) {
        fputs("glx_viewer: cannot open a GLX window. Set DISPLAY, or use xvfb-run.\n", stderr);
        return 1;
    }
    prepare(&viewer);
    for (long frame = 0; frame != count && take_events(&viewer); frame++) {
        glViewport(0, 0, viewer.width, viewer.height);
        glClear(GL_COLOR_BUFFER_BIT);
        draw_picture(frame);
        draw_detection(&viewer, ball_at(frame), "ball");
        glXSwapBuffers(viewer.display, viewer.window);
    }
    XCloseDisplay(viewer.display);
    return 0;
}
