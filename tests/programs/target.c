#include "target.h"
#include "paint.h"
#include "setting.h"
#include <X11/Xlib.h>

static EGLDisplay get_display(Display *x11) {
    EGLenum platform = x11 ? EGL_PLATFORM_X11_KHR : EGL_PLATFORM_SURFACELESS_MESA;
    if (setting_is("egl", "legacy"))
        return egl.GetDisplay(x11);
    if (setting_is("egl", "ext"))
        return ((PFNEGLGETPLATFORMDISPLAYEXTPROC)egl.GetProcAddress("eglGetPlatformDisplayEXT"))(
            platform, x11, NULL);
    return egl.GetPlatformDisplay(platform, x11, NULL);
}

static EGLSurface add_window(const struct target *target, Display *x11) {
    Window window = XCreateSimpleWindow(x11, DefaultRootWindow(x11), 0, 0, WIDTH, HEIGHT, 0, 0, 0);
    XMapWindow(x11, window);
    XSync(x11, False);
    if (setting_is("egl", "legacy"))
        return egl.CreateWindowSurface(target->display, target->config, window, NULL);
    if (setting_is("egl", "ext"))
        return ((PFNEGLCREATEPLATFORMWINDOWSURFACEEXTPROC)egl.GetProcAddress(
            "eglCreatePlatformWindowSurfaceEXT"))(target->display, target->config, &window, NULL);
    return egl.CreatePlatformWindowSurface(target->display, target->config, &window, NULL);
}

static void bind_framebuffer(void) {
    gl.BindRenderbuffer(GL_RENDERBUFFER, 1);
    gl.RenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, WIDTH, HEIGHT);
    gl.BindFramebuffer(GL_FRAMEBUFFER, 1);
    gl.FramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, 1);
}

EGLSurface target_add_pbuffer(const struct target *target, int width, int height) {
    const EGLint size[] = {EGL_WIDTH, width, EGL_HEIGHT, height, EGL_NONE};
    return egl.CreatePbufferSurface(target->display, target->config, size);
}

void target_use(const struct target *target, EGLSurface surface) {
    require(egl.MakeCurrent(target->display, surface, surface, target->context), "eglMakeCurrent");
}

struct target target_open(void) {
    bool is_desktop = setting_is("api", "desktop"), has_window = setting_is("target", "window");
    Display *x11 = has_window ? XOpenDisplay(NULL) : NULL;
    require(x11 || !has_window, "XOpenDisplay");
    const EGLint wanted[] = {EGL_SURFACE_TYPE,
                             x11 ? EGL_WINDOW_BIT : EGL_PBUFFER_BIT,
                             EGL_RENDERABLE_TYPE,
                             is_desktop ? EGL_OPENGL_BIT : EGL_OPENGL_ES2_BIT,
                             EGL_BUFFER_SIZE,
                             24,
                             EGL_NONE};
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, setting_number("version", 3), EGL_NONE};
    struct target target = {.x11 = x11, .display = get_display(x11)};
    EGLint count = 0;
    require(egl.Initialize(target.display, NULL, NULL), "eglInitialize");
    egl.BindAPI(is_desktop ? EGL_OPENGL_API : EGL_OPENGL_ES_API);
    egl.ChooseConfig(target.display, wanted, &target.config, 1, &count);
    require(count, "eglChooseConfig");
    target.context = egl.CreateContext(target.display, target.config, EGL_NO_CONTEXT, version);
    if (x11)
        target.surface = add_window(&target, x11);
    else if (!setting_is("target", "framebuffer"))
        target.surface = target_add_pbuffer(&target, WIDTH, HEIGHT);
    target_use(&target, target.surface);
    if (setting_is("target", "framebuffer"))
        bind_framebuffer();
    return target;
}

void target_close(const struct target *target) {
    egl.MakeCurrent(target->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    egl.Terminate(target->display);
}
