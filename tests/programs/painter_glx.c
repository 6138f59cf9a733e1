/* The painter's frames through GLX. Settings, besides those in target_glx.h:
 *   count=N
 *   end=copy, flush or released   glXCopySubBufferMESA, glFlush, or a swap with nothing current
 *   print=pixel                   prints a pixel of each frame
 *   print=error                   raises a GL error at the end, and prints it
 *   resize=N                      doubles the window before frame N, and does not wait for it
 *   background=kept               paints it in frame 0 only
 *   background=pixmap or rgb9e5   copies it from a texture: an X pixmap's, or one that only a
 *                                 shader can read, while the current program has failed to link
 * again read=other                    has another surface current for reading with=egl uses an EGL
 * context too in each frame with=copy                     calls glXCopyImageSubDataNV, which Mesa's
 * GLX ignores with=probe                    has made an ES context, and never uses it
 *   second=paints, locks or waits a thread that paints a window of its own, that makes GL calls
 *                                 under XLockDisplay, or that holds it until a frame's work is done
 *   last=window or display        goes on with GL after destroying that
 *   again=1                       does it all once more, on a new display */
#include "target_glx.h"

#include "paint.h"
#include "setting.h"
#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <time.h>

#define LOAD_GL(name, NAME) gl.name = GL(name, NAME);
#define LOAD_EGL(name, NAME) egl.name = (PFNEGL##NAME##PROC)dlsym(library, "egl" #name);

static pthread_barrier_t meeting;
static struct {
    EGLDisplay display;
    EGLContext context;
} other;

static void open_egl(void) {
    void *library = dlopen("libEGL.so.1", RTLD_NOW);
    require(library, "dlopen");
    EGL_FUNCTIONS(LOAD_EGL)
    other.display = egl.GetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    require(egl.Initialize(other.display, NULL, NULL), "eglInitialize");
    other.context = egl.CreateContext(other.display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT,
                                      (EGLint[]){EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE});
}

static void use_egl(const struct target_glx *target) {
    glXMakeCurrent(target->display, None, NULL);
    require(egl.MakeCurrent(other.display, NULL, NULL, other.context), "eglMakeCurrent");
    gl.Enable(GL_SCISSOR_TEST);
    egl.MakeCurrent(other.display, NULL, NULL, EGL_NO_CONTEXT);
    target_glx_use(target);
    egl.MakeCurrent(other.display, NULL, NULL, EGL_NO_CONTEXT);
}

static void draw_to_renderbuffer(void) {
    GLuint names[2];
    GL(GenFramebuffers, GENFRAMEBUFFERS)(1, &names[0]);
    GL(GenRenderbuffers, GENRENDERBUFFERS)(1, &names[1]);
    gl.BindRenderbuffer(GL_RENDERBUFFER, names[1]);
    gl.RenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, WIDTH, HEIGHT);
    gl.BindFramebuffer(GL_FRAMEBUFFER, names[0]);
    gl.FramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, names[1]);
}

static GLuint use_copying_program(void) {
    const char *sources[] = {
        "#version 300 es\nvoid main() {\n"
        "gl_Position = vec4(gl_VertexID == 1 ? 3 : -1, gl_VertexID == 2 ? 3 : -1, 0, 1); }",
        "#version 300 es\nuniform highp sampler2D image; out highp vec4 color;\n"
        "void main() { color = vec4(texelFetch(image, ivec2(0), 0).rgb, 1); }"};
    GLuint program = GL(CreateProgram, CREATEPROGRAM)();
    for (int i = 0; i < 2; i++) {
        GLuint shader = gl.CreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
        gl.ShaderSource(shader, 1, &sources[i], NULL);
        gl.CompileShader(shader);
        gl.AttachShader(program, shader);
    }
    gl.LinkProgram(program);
    gl.UseProgram(program);
    return program;
}

static GLuint bind_new_texture(GLenum format, GLenum layout, const void *texel) {
    GLuint texture;
    GL(GenTextures, GENTEXTURES)(1, &texture);
    GL(BindTexture, BINDTEXTURE)(GL_TEXTURE_2D, texture);
    GL(TexParameteri, TEXPARAMETERI)(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    GL(TexImage2D, TEXIMAGE2D)
    (GL_TEXTURE_2D, 0, (GLint)format, 1, 1, 0, layout,
     layout == GL_RGB ? GL_FLOAT : GL_UNSIGNED_BYTE, texel);
    return texture;
}

static void copy_from_pixmap(const struct target_glx *target, int frame) {
    static Pixmap pixmap;
    static GLXPixmap bound;
    Display *display = target->display;
    if (!pixmap) {
        pixmap = XCreatePixmap(display, target->window, 2, 2, 24);
        bound = glXCreatePixmap(display, target->config, pixmap,
                                (int[]){GLX_TEXTURE_TARGET_EXT, GLX_TEXTURE_2D_EXT,
                                        GLX_TEXTURE_FORMAT_EXT, GLX_TEXTURE_FORMAT_RGB_EXT, None});
        use_copying_program();
        bind_new_texture(GL_RGBA8, GL_RGBA, NULL);
    }
    GC pen = XCreateGC(display, pixmap, GCForeground,
                       &(XGCValues){.foreground = (unsigned long)frame << 16 | 0x66cc});
    XFillRectangle(display, pixmap, pen, 0, 0, 2, 2);
    XFreeGC(display, pen);
    glXWaitX();
    GLX(BindTexImageEXT, BINDTEXIMAGEEXT)(display, bound, GLX_FRONT_LEFT_EXT, NULL);
    gl.DrawArrays(GL_TRIANGLES, 0, 3);
    GLX(ReleaseTexImageEXT, RELEASETEXIMAGEEXT)(display, bound, GLX_FRONT_LEFT_EXT);
}

static void paint(const struct target_glx *target, int frame) {
    if (setting_is("background", "rgb9e5") && !frame) {
        bind_new_texture(GL_RGB9_E5, GL_RGB, (GLfloat[]){1, 0, 1});
        GLuint program = use_copying_program();
        gl.AttachShader(program, gl.CreateShader(GL_COMPUTE_SHADER));
        gl.LinkProgram(program);
    }
    if (setting_is("background", "rgb9e5"))
        gl.DrawArrays(GL_TRIANGLES, 0, 3);
    else if (setting_is("background", "pixmap"))
        copy_from_pixmap(target, frame);
    else if (!frame || !setting_is("background", "kept"))
        paint_background(frame);
    paint_corner();
    if (setting_is("print", "pixel")) {
        GLubyte pixel[4] = {0};
        gl.ReadPixels(WIDTH - 1, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
        printf("read %d %d %d\n", pixel[0], pixel[1], pixel[2]);
    }
}

static void end_frame(const struct target_glx *target) {
    if (setting_is("end", "released"))
        glXMakeCurrent(target->display, None, NULL);
    if (setting_is("end", "copy"))
        GLX(CopySubBufferMESA, COPYSUBBUFFERMESA)(target->display, target->draw, 0, 0, 9, 9);
    else if (setting_is("end", "flush"))
        gl.Flush();
    else
        glXSwapBuffers(target->display, target->draw);
    if (setting_is("end", "released"))
        target_glx_use(target);
}

static void *run_second_thread(void *first) {
    struct target_glx target = *(const struct target_glx *)first;
    if (!setting_is("second", "waits"))
        target = target_glx_open(first);
    for (int frame = 0; frame < setting_number("count", 10); frame++) {
        pthread_barrier_wait(&meeting);
        if (setting_is("second", "paints")) {
            paint(&target, 100 + frame);
            pthread_barrier_wait(&meeting);
            end_frame(&target);
            continue;
        }
        XLockDisplay(target.display);
        XSync(target.display, False);
        pthread_barrier_wait(&meeting);
        if (setting_is("second", "waits")) {
            pthread_barrier_wait(&meeting);
        } else {
            /* Long enough for the other thread to be waiting for the display. */
            nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL);
            gl.BindBuffer(GL_ARRAY_BUFFER, 1);
            gl.BufferData(GL_ARRAY_BUFFER, sizeof frame, &frame, GL_STREAM_DRAW);
        }
        XUnlockDisplay(target.display);
    }
    glXMakeCurrent(target.display, None, NULL);
    return NULL;
}

static void meet_second_thread(void) {
    pthread_barrier_wait(&meeting);
    pthread_barrier_wait(&meeting);
    if (!setting_is("second", "waits"))
        return;
    /* None of this needs the display. */
    GL(DeleteTextures, DELETETEXTURES)(1, (GLuint[]){bind_new_texture(GL_RGBA8, GL_RGBA, NULL)});
    pthread_barrier_wait(&meeting);
}

static void finish(const struct target_glx *target, GLuint texture) {
    int events = 0;
    if (setting_is("print", "error")) {
        gl.Enable(GL_RED);
        printf("error %#x\n", GL(GetError, GETERROR)());
    }
    XSync(target->display, False);
    for (XEvent event; XCheckTypedEvent(target->display, ConfigureNotify, &event);)
        events++;
    if (events)
        printf("resized %d\n", events);
    if (setting_is("last", "window")) {
        XDestroyWindow(target->display, target->window);
        XSync(target->display, False);
        GL(BindTexture, BINDTEXTURE)(GL_TEXTURE_2D, texture);
    }
    if (!setting_is("last", "display")) {
        glXMakeCurrent(target->display, None, NULL);
        glXDestroyContext(target->display, target->context);
    }
    XCloseDisplay(target->display);
    if (setting_is("last", "display"))
        GL(DeleteTextures, DELETETEXTURES)(1, &texture);
}

static void paint_frames(int first) {
    struct target_glx target = target_glx_open(NULL);
    bool has_second = setting_number("second", -1) >= 0;
    pthread_t thread = pthread_self();
    GL_FUNCTIONS(LOAD_GL)
    GLuint texture = bind_new_texture(GL_RGBA8, GL_RGBA, (GLubyte[]){1, 2, 3, 4});
    GL(BindTexture, BINDTEXTURE)(GL_TEXTURE_2D, 0);
    if (!target.draw)
        draw_to_renderbuffer();
    if (setting_is("read", "other")) {
        target.read = target_glx_pbuffer(&target, 4, 4);
        target_glx_use(&target);
    }
    if (has_second)
        require(!pthread_create(&thread, NULL, run_second_thread, &target), "pthread_create");
    for (int frame = first; frame < first + setting_number("count", 10); frame++) {
        if (has_second)
            meet_second_thread();
        if (setting_is("with", "egl"))
            use_egl(&target);
        if (setting_is("with", "copy"))
            GLX(CopyImageSubDataNV, COPYIMAGESUBDATANV)
        (target.display, NULL, 0, GL_TEXTURE_2D, 0, 0, 0, 0, NULL, 0, GL_TEXTURE_2D, 0, 0, 0, 0, 0,
         0, 0);
        if (frame == setting_number("resize", -1))
            XResizeWindow(target.display, target.window, 2 * WIDTH, 2 * HEIGHT);
        paint(&target, frame);
        end_frame(&target);
    }
    if (has_second)
        pthread_join(thread, NULL);
    finish(&target, texture);
}

int main(int argc, char **argv) {
    (void)argc;
    settings_init(argv);
    if (setting_number("second", -1) >= 0)
        XInitThreads();
    pthread_barrier_init(&meeting, NULL, 2);
    if (setting_is("with", "egl") || setting_is("with", "probe"))
        open_egl();
    paint_frames(0);
    if (setting_number("again", 0))
        paint_frames(setting_number("count", 10));
    puts("painted");
    return 0;
}
