/* Sends a picture by each route that only desktop OpenGL has, in a GLX window, for three frames.
 * Each picture repeats the bytes e7 MARK 5e 3f, which also make a float. The mark is 1 + twice the
 * route's number, and 1 more inside the frames; only textures and lists come from before them.
 * SECRET in the environment is added to the marks. With --list, it names the routes. */
#define GL_GLEXT_PROTOTYPES
#include <GL/glx.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum {
    SIDE = 16,
    PIXELS = SIDE * SIDE,
    FEW = 4,
    LIST = 1,
    LOGO = 77
};

static union {
    uint32_t words[4 * PIXELS];
    GLfloat floats[4 * PIXELS];
    GLdouble doubles[2 * PIXELS];
    GLshort shorts[8 * PIXELS];
    GLubyte bytes[16 * PIXELS];
} picture;

static void paint(size_t mark) {
    const char *secret = getenv("SECRET");
    mark += secret ? strtoul(secret, NULL, 10) : 0;
    for (size_t i = 0; i < COUNT_OF(picture.words); i++)
        picture.words[i] = 0x3f5e00e7 | (uint32_t)mark << 8;
}

static void draw_pixels(void) {
    glWindowPos2i(0, 0);
    glDrawPixels(SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, picture.bytes);
}

static void fill_buffer(GLenum target, const void *bytes) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, sizeof picture, bytes, GL_STATIC_DRAW);
}

static void draw_pixels_from_buffer(void) {
    fill_buffer(GL_PIXEL_UNPACK_BUFFER, picture.bytes);
    glDrawPixels(SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glBindBuffer(GL_PIXEL_UNPACK_BUFFER, 0);
}

static void bitmap(void) {
    glBitmap(2 * SIDE, SIDE, 0, 0, 0, 0, picture.bytes);
}

static void stipple(void) {
    glPolygonStipple(picture.bytes);
}

static void upload(GLenum target, GLint internal_format, GLenum format) {
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexImage2D(target, 0, internal_format, SIDE, SIDE, 0, format, GL_UNSIGNED_BYTE,
                 picture.bytes);
}

static void one_dimension(void) {
    glTexParameteri(GL_TEXTURE_1D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexImage1D(GL_TEXTURE_1D, 0, GL_RGBA8, PIXELS, 0, GL_RGBA, GL_UNSIGNED_BYTE, picture.bytes);
}

static void rectangle(void) {
    upload(GL_TEXTURE_RECTANGLE, GL_RGBA8, GL_RGBA);
}

static void luminance(void) {
    upload(GL_TEXTURE_2D, GL_LUMINANCE8_ALPHA8, GL_LUMINANCE_ALPHA);
}

static void intensity(void) {
    upload(GL_TEXTURE_2D, GL_INTENSITY8, GL_LUMINANCE);
}

static void draw_point(void) {
    glBegin(GL_POINTS);
    glVertex2f(0, 0);
    glEnd();
}

static void texture_zero(void) {
    glBindTexture(GL_TEXTURE_2D, 0);
    upload(GL_TEXTURE_2D, 4, GL_RGBA);
    glEnable(GL_TEXTURE_2D);
    draw_point();
    glDisable(GL_TEXTURE_2D);
}

static void named_upload(void) {
    GLint name;
    glGetIntegerv(GL_TEXTURE_BINDING_2D, &name);
    glTextureStorage2D((GLuint)name, 1, GL_RGBA8, SIDE, SIDE);
    glTextureSubImage2D((GLuint)name, 0, 0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE,
                        picture.bytes);
}

static void draw_arrays(const void *colors) {
    glVertexPointer(2, GL_SHORT, 0, colors);
    glColorPointer(4, GL_UNSIGNED_BYTE, 0, colors);
    glEnableClientState(GL_VERTEX_ARRAY);
    glEnableClientState(GL_COLOR_ARRAY);
    glDrawArrays(GL_POINTS, 0, PIXELS);
    glDisableClientState(GL_VERTEX_ARRAY);
    glDisableClientState(GL_COLOR_ARRAY);
}

/* From before the frames, so that only the buffer has the picture. */
static void downloaded_vertices(void) {
    static GLint buffer;
    if (!buffer) {
        texture_zero();
        fill_buffer(GL_PIXEL_PACK_BUFFER, NULL);
        glGetTexImage(GL_TEXTURE_2D, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
        glGetIntegerv(GL_PIXEL_PACK_BUFFER_BINDING, &buffer);
        glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    }
    glBindBuffer(GL_ARRAY_BUFFER, (GLuint)buffer);
    draw_arrays(NULL);
    glBindBuffer(GL_ARRAY_BUFFER, 0);
}

static void accumulation(void) {
    draw_pixels();
    glAccum(GL_ACCUM, 0.25f);
    glAccum(GL_RETURN, 1);
}

static void front_buffer(void) {
    glDrawBuffer(GL_FRONT);
    draw_pixels();
    glDrawBuffer(GL_BACK);
}

static void program_parameters(void) {
    for (GLuint i = 0; i < PIXELS / 4; i++)
        glProgramEnvParameter4fvARB(GL_VERTEX_PROGRAM_ARB, i, picture.floats);
}

/* Nothing tells the routes from here on from a mesh. */

static void block(void) {
    glBegin(GL_POINTS);
    for (int i = 0; i < PIXELS; i++) {
        glColor4ubv(picture.bytes);
        glVertex2dv(picture.doubles);
    }
    glEnd();
}

static void fixed_arrays(void) {
    draw_arrays(picture.bytes);
}

static void rectangles(void) {
    glRectf(picture.floats[0], picture.floats[1], picture.floats[2], picture.floats[3]);
}

static void current_values(void) {
    for (int i = 0; i < FEW; i++) {
        glColor3f(picture.floats[0], picture.floats[1], picture.floats[2]);
        glVertexAttrib3sv(1, picture.shorts + 1);
        glVertexAttribL2dv(2, picture.doubles);
        glMultiTexCoordP4ui(GL_TEXTURE1, GL_INT_2_10_10_10_REV, picture.words[0]);
        glMaterialfv(GL_FRONT, GL_DIFFUSE, picture.floats);
        draw_point();
    }
}

static void positions(void) {
    glPushMatrix();
    glTranslatef(picture.floats[0], picture.floats[1], picture.floats[2]);
    glMatrixScalefEXT(GL_MODELVIEW, picture.floats[0], picture.floats[1], picture.floats[2]);
    glMultMatrixd(picture.doubles);
    glRasterPos3fv(picture.floats);
    draw_point();
    glPopMatrix();
}

static void control_points(void) {
    glMap1f(GL_MAP1_VERTEX_3, 0, 1, 3, FEW, picture.floats);
}

static const struct route {
    const char *name;
    void (*send)(void);
    GLenum holder; /* a texture's target, or LIST */
} routes[] = {
#define ROUTE(name, holder)                                                                        \
    { #name, name, holder }
#define IN_LIST(name)                                                                              \
    { #name "_in_list", name, LIST }
    ROUTE(draw_pixels, 0),
    ROUTE(draw_pixels_from_buffer, 0),
    ROUTE(bitmap, 0),
    ROUTE(stipple, 0),
    IN_LIST(draw_pixels),
    IN_LIST(bitmap),
    IN_LIST(texture_zero),
    ROUTE(one_dimension, GL_TEXTURE_1D),
    ROUTE(rectangle, GL_TEXTURE_RECTANGLE),
    ROUTE(luminance, GL_TEXTURE_2D),
    ROUTE(intensity, GL_TEXTURE_2D),
    ROUTE(named_upload, GL_TEXTURE_2D),
    ROUTE(downloaded_vertices, 0),
    ROUTE(texture_zero, 0),
    ROUTE(accumulation, 0),
    ROUTE(front_buffer, 0),
    ROUTE(program_parameters, 0),
    ROUTE(block, 0),
    IN_LIST(block),
    ROUTE(fixed_arrays, 0),
    IN_LIST(fixed_arrays),
    ROUTE(rectangles, 0),
    ROUTE(current_values, 0),
    ROUTE(positions, 0),
    ROUTE(control_points, 0),
};

/* Gives the texture or the list. */
static GLuint send(const struct route *route) {
    GLuint name = 0;
    if (route->holder == LIST) {
        glNewList(name = glGenLists(1), GL_COMPILE);
    } else if (route->holder) {
        glGenTextures(1, &name);
        glBindTexture(route->holder, name);
    }
    route->send();
    if (route->holder == LIST)
        glEndList();
    return name;
}

static void show(const struct route *route, GLuint name) {
    if (route->holder == LIST) {
        glCallList(name);
    } else if (route->holder) {
        glBindTexture(route->holder, name);
        glEnable(route->holder);
        draw_point();
        glDisable(route->holder);
    }
}

/* No secret itself, but it is the left half of one, under a pixel store that a pop brings back. */
static void send_logo(void) {
    paint(2);
    for (int i = 0; i < PIXELS; i++)
        picture.words[i / SIDE * 2 * SIDE + i % SIDE] = 0xffffffff;
    glPixelStoref(GL_UNPACK_ROW_LENGTH, 2 * SIDE);
    glPushClientAttrib(GL_CLIENT_PIXEL_STORE_BIT);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    glPopClientAttrib();
    glBindTexture(GL_TEXTURE_2D, LOGO);
    upload(GL_TEXTURE_2D, GL_RGBA8, GL_RGBA);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
}

static void send_text(void) {
    static const char program[] = "!!ARBfp1.0\n# From /home/ada/secret-project/a.fp\nEND",
                      included[] = "// From /home/ada/secret-project/b.glsl\n";
    glProgramStringARB(GL_FRAGMENT_PROGRAM_ARB, GL_PROGRAM_FORMAT_ASCII_ARB, sizeof program - 1,
                       program);
    glNamedStringARB(GL_SHADER_INCLUDE_ARB, -1, "/b.glsl", -1, included);
}

int main(int count, char **words) {
    GLuint early[COUNT_OF(routes)];
    if (count > 1 && strcmp(words[1], "--list") == 0) {
        for (size_t i = 0; i < COUNT_OF(routes); i++)
            printf("%s%s\n", routes[i].name, routes[i].holder ? " before" : "");
        return 0;
    }
    Display *display = XOpenDisplay(NULL);
    int wanted[] = {GLX_RGBA, GLX_DOUBLEBUFFER, GLX_ALPHA_SIZE, 8, GLX_ACCUM_RED_SIZE, 16, None};
    XVisualInfo *visual = display ? glXChooseVisual(display, DefaultScreen(display), wanted) : NULL;
    if (!visual)
        return 1;
    Window root = DefaultRootWindow(display);
    XSetWindowAttributes attributes = {
        .colormap = XCreateColormap(display, root, visual->visual, AllocNone)};
    Window window =
        XCreateWindow(display, root, 0, 0, 2 * SIDE, 2 * SIDE, 0, visual->depth, InputOutput,
                      visual->visual, CWColormap | CWBorderPixel, &attributes);
    glXMakeCurrent(display, window, glXCreateContext(display, visual, NULL, True));
    XFree(visual);
    glClear(GL_COLOR_BUFFER_BIT | GL_ACCUM_BUFFER_BIT);
    for (size_t i = 0; i < COUNT_OF(routes); i++) {
        paint(1 + 2 * i);
        early[i] = routes[i].holder ? send(&routes[i]) : 0;
    }
    for (int frame = 0; frame < 3; frame++) {
        for (size_t i = 0; i < COUNT_OF(routes); i++) {
            show(&routes[i], early[i]);
            paint(2 + 2 * i);
            show(&routes[i], send(&routes[i]));
        }
        send_logo();
        send_text();
        glXSwapBuffers(display, window);
    }
    return glGetError() != GL_NO_ERROR;
}
