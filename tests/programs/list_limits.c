/* usage: list_limits CASE. Eight frames through GLX, of what is hard to keep of blocks and lists.
 * It prints the GL error that is pending at its end. */
#define GL_GLEXT_PROTOTYPES
#include <GL/glx.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SIDE 96

static Display *display;

/* With state that would hide a glyph from whoever drew it carelessly. */
static void text(int frame) {
    char line[32];
    if (frame == 0) {
        glXUseXFont(XLoadFont(display, "fixed"), ' ', 96, 1000 + ' ');
        glListBase(1000);
        glEnable(GL_SCISSOR_TEST);
        glScissor(0, 0, SIDE, SIDE);
        glColorMask(GL_FALSE, GL_TRUE, GL_TRUE, GL_TRUE);
    }
    glColor3f(0, 1, (float)frame / 8);
    glRasterPos2f(-0.9f, 0.1f);
    glCallLists(snprintf(line, sizeof line, "jgfx_%d, Qy", frame), GL_UNSIGNED_BYTE, line);
}

/* List 2 has 72 MiB of pixels, and is called only in frame 6. */
static void large(int frame) {
    void *pixels = frame ? NULL : calloc((size_t)1024 * 1024, 4);
    for (GLuint list = 1; pixels && list <= 2; list++) {
        glNewList(list, GL_COMPILE);
        for (int i = 0; list == 2 && i < 18; i++)
            glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 1024, 1024, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                         pixels);
        glRectf(0, 0, 0.4f * (float)list, 0.5f);
        glEndList();
    }
    free(pixels);
    glCallList(frame == 6 ? 2 : 1);
}

static void never_ended(int frame) {
    glRectf(0, 0, 0.5f, 0.5f);
    if (frame == 4)
        glBegin(GL_POINTS);
}

static void named_call(int frame) {
    if (frame == 0) {
        glNewList(1, GL_COMPILE);
        ((PFNGLMATRIXTRANSLATEFEXTPROC)glXGetProcAddress((const GLubyte *)"glMatrixTranslatefEXT"))(
            GL_MODELVIEW, 0.05f, 0, 0);
        glEndList();
    }
    glCallList(1);
    glRectf(0, 0, 0.5f, 0.5f);
}

/* The last rectangle is drawn only if the list leaves no condition open. */
static void condition(int frame) {
    if (frame == 0) {
        GLuint query;
        glGenQueries(1, &query);
        glBeginQuery(GL_SAMPLES_PASSED, query);
        glEndQuery(GL_SAMPLES_PASSED);
        glNewList(1, GL_COMPILE);
        glBeginConditionalRender(query, GL_QUERY_WAIT);
        glRectf(-1, -1, 0, 0);
        glEndConditionalRender();
        glEndList();
    }
    GLubyte pixel[4];
    glCallList(1);
    glRectf(0, 0, 1, 1);
    glReadPixels(SIDE - 1, SIDE - 1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
    printf("%d ", pixel[0]);
}

/* Mesa interpolates the second block's colour only if the first is in the same batch, and these
 * channels lie halfway between two values. */
static void batched(int frame) {
    static GLubyte pixels[SIDE * SIDE * 4];
    unsigned hash = 0;
    for (int block = 0; block < 2; block++) {
        glBegin(GL_TRIANGLES);
        if (block == 0)
            glColor3f(0.7f, 0.1f, 0.9f);
        glVertex4f((float)block - 1, -1, 0, 1);
        glVertex4f((float)block * 3, -3, 0, 3);
        glVertex4f(0, 1.7f, 0, 1.7f + (float)frame / 8);
        glEnd();
    }
    glReadPixels(0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    for (size_t i = 0; i < sizeof pixels; i++)
        hash = hash * 31 + pixels[i];
    printf("%x ", hash);
}

static void triangle(float shift, void (*between)(void)) {
    glBegin(GL_TRIANGLES);
    glVertex2f(shift - 1, -1);
    between();
    glVertex2f(shift, -1);
    glVertex2f(shift, 1);
    glEnd();
}

static void do_nothing(void) {
}

static void turn_green(void) {
    glColor3f(0, 1, 0);
}

/* Lists 2 and 3 give a colour after a vertex, but only 3 has set one before. List 2 calls 1. */
static void late_value(int frame) {
    for (GLuint list = 1; frame == 0 && list <= 3; list++) {
        glNewList(list, GL_COMPILE);
        if (list == 3)
            glColor3f(0, 0, 1);
        triangle(0, list == 1 ? do_nothing : turn_green);
        if (list == 2)
            glCallList(1);
        triangle(1, do_nothing);
        glEndList();
    }
    glColor3f(1, 0, 0);
    glCallList(frame == 6 ? 1 : frame == 7 ? 2 : 3);
}

static void give_bad_pointer(void) {
    glVertex3fv((const GLfloat *)8);
}

static void crash_in_block(int frame) {
    triangle(0, frame == 5 ? give_bad_pointer : do_nothing);
}

static void crash_after_block(int frame) {
    triangle(0, do_nothing);
    if (frame == 5)
        abort();
}

static void wait_for_test(void) {
    puts("in a block");
    fflush(stdout);
    getchar();
}

static void wait_in_block(int frame) {
    triangle((float)frame / 8, frame == 3 ? wait_for_test : do_nothing);
}

/* The test sees the calls that point each unit's array. */
static void coordinate_arrays(int frame) {
    static const GLfloat values[] = {0, 0, 0, 0, 0, 1, 0, 1, 0, 0, 0, 1, 0, 1, 0};
    (void)frame;
    glInterleavedArrays(GL_T2F_V3F, 0, values);
    glPushClientAttrib(GL_CLIENT_VERTEX_ARRAY_BIT);
    glClientActiveTexture(GL_TEXTURE3);
    glPopClientAttrib();
    glTexCoordPointer(1, GL_FLOAT, 0, values);
    glClientActiveTexture(GL_TEXTURE2);
    glTexCoordPointer(3, GL_FLOAT, 0, values);
    glEnableClientState(GL_TEXTURE_COORD_ARRAY);
    glClientActiveTexture(GL_TEXTURE0);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*draw)(int frame);
    } cases[] = {{"text", text},
                 {"large", large},
                 {"never_ended", never_ended},
                 {"named_call", named_call},
                 {"condition", condition},
                 {"batched", batched},
                 {"late_value", late_value},
                 {"crash_in_block", crash_in_block},
                 {"crash_after_block", crash_after_block},
                 {"wait_in_block", wait_in_block},
                 {"coordinate_arrays", coordinate_arrays}};
    if (argc < 2 || !(display = XOpenDisplay(NULL)))
        return 2;
    XVisualInfo *visual =
        glXChooseVisual(display, DefaultScreen(display),
                        (int[]){GLX_RGBA, GLX_DOUBLEBUFFER, GLX_RED_SIZE, 8, None});
    Window root = DefaultRootWindow(display);
    XSetWindowAttributes attributes = {
        .colormap = XCreateColormap(display, root, visual->visual, AllocNone)};
    Window window = XCreateWindow(display, root, 0, 0, SIDE, SIDE, 0, visual->depth, InputOutput,
                                  visual->visual, CWColormap | CWBorderPixel, &attributes);
    XMapWindow(display, window);
    glXMakeCurrent(display, window, glXCreateContext(display, visual, NULL, True));
    XFree(visual);
    for (int frame = 0; frame < 8; frame++) {
        glClear(GL_COLOR_BUFFER_BIT);
        for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
            if (strcmp(cases[i].name, argv[1]) == 0)
                cases[i].draw(frame);
        }
        glXSwapBuffers(display, window);
    }
    printf("%#x\n", glGetError());
    return 0;
}
