#include "target_glx.h"
#include "paint.h"
#include "setting.h"

static GLXFBConfig choose_config(Display *display) {
    bool is_double = !setting_is("buffers", "1") && !setting_is("target", "pixmap");
    const int wanted[][2] = {{GLX_DRAWABLE_TYPE, GLX_WINDOW_BIT | GLX_PBUFFER_BIT | GLX_PIXMAP_BIT},
                             {GLX_DOUBLEBUFFER, is_double},
                             {GLX_RED_SIZE, 8},
                             {GLX_DEPTH_SIZE, 24},
                             {GLX_STENCIL_SIZE, 8},
                             {GLX_SAMPLES, setting_number("samples", 0)},
                             {GLX_FRAMEBUFFER_SRGB_CAPABLE_ARB, setting_number("srgb", 0)},
                             {None}};
    int count = 0;
    GLXFBConfig *configs = glXChooseFBConfig(display, DefaultScreen(display), *wanted, &count);
    require(count, "glXChooseFBConfig");
    GLXFBConfig config = configs[0];
    XFree(configs);
    return config;
}

static GLXContext create_context(const struct target_glx *target, GLXContext shared) {
    const int wanted[][2] = {
        {GLX_CONTEXT_MAJOR_VERSION_ARB, 3},
        {GLX_CONTEXT_PROFILE_MASK_ARB, GLX_CONTEXT_ES2_PROFILE_BIT_EXT},
        {setting_number("no_error", 0) ? GLX_CONTEXT_OPENGL_NO_ERROR_ARB : None, True},
        {None}};
    if (setting_is("api", "desktop"))
        return glXCreateNewContext(target->display, target->config, GLX_RGBA_TYPE, shared, True);
    return GLX(CreateContextAttribsARB, CREATECONTEXTATTRIBSARB)(target->display, target->config,
                                                                 shared, True, *wanted);
}

GLXDrawable target_glx_pbuffer(const struct target_glx *target, int width, int height) {
    const int wanted[][2] = {{GLX_PBUFFER_WIDTH, width},
                             {GLX_PBUFFER_HEIGHT, height},
                             {GLX_LARGEST_PBUFFER, setting_is("target", "largest")},
                             {None}};
    return glXCreatePbuffer(target->display, target->config, *wanted);
}

static GLXDrawable create_drawable(struct target_glx *target, const XVisualInfo *visual) {
    Display *display = target->display;
    Window root = DefaultRootWindow(display);
    if (setting_is("target", "none"))
        return None;
    if (setting_is("target", "pbuffer") || setting_is("target", "largest"))
        return target_glx_pbuffer(target, WIDTH, HEIGHT);
    if (setting_is("target", "sgix"))
        return GLX(CreateGLXPbufferSGIX, CREATEGLXPBUFFERSGIX)(display, target->config, WIDTH,
                                                               HEIGHT, NULL);
    if (setting_is("target", "pixmap"))
        return glXCreatePixmap(display, target->config,
                               XCreatePixmap(display, root, WIDTH, HEIGHT, (unsigned)visual->depth),
                               NULL);
    XSetWindowAttributes attributes = {
        .colormap = XCreateColormap(display, root, visual->visual, AllocNone),
        .event_mask = StructureNotifyMask};
    target->window =
        XCreateWindow(display, root, 0, 0, WIDTH, HEIGHT, 0, visual->depth, InputOutput,
                      visual->visual, CWColormap | CWBorderPixel | CWEventMask, &attributes);
    XMapWindow(display, target->window);
    return setting_is("target", "glxwindow")
               ? glXCreateWindow(display, target->config, target->window, NULL)
               : target->window;
}

void target_glx_use(const struct target_glx *target) {
    Display *display = target->display;
    if (setting_is("current", "context") || target->draw != target->read)
        require(glXMakeContextCurrent(display, target->draw, target->read, target->context),
                "glXMakeContextCurrent");
    else
        require(glXMakeCurrent(display, target->draw, target->context), "glXMakeCurrent");
}

struct target_glx target_glx_open(const struct target_glx *shared) {
    struct target_glx target = {.display = shared ? shared->display : XOpenDisplay(NULL)};
    require(target.display, "XOpenDisplay");
    target.config = choose_config(target.display);
    XVisualInfo *visual = glXGetVisualFromFBConfig(target.display, target.config);
    require(visual, "glXGetVisualFromFBConfig");
    target.draw = target.read = create_drawable(&target, visual);
    XFree(visual);
    target.context = create_context(&target, shared ? shared->context : NULL);
    require(target.context, "making a context");
    target_glx_use(&target);
    return target;
}
