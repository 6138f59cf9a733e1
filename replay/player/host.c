#include "replay/player/host.h"
#include "core/gl/window_buffer.h"
#include <EGL/eglext.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const struct surface_format rgba8 = {8, 8, 8, .alpha = 8};

static api_function lookup(const char *name) {
    return eglGetProcAddress(name);
}

/* Missing bits cost far more than spare ones. */
static int64_t distance(const struct host *host, EGLConfig config,
                        const struct surface_format *format) {
    const EGLint wanted[][2] = {
        {EGL_RED_SIZE, format->red},     {EGL_GREEN_SIZE, format->green},
        {EGL_BLUE_SIZE, format->blue},   {EGL_ALPHA_SIZE, format->alpha},
        {EGL_DEPTH_SIZE, format->depth}, {EGL_STENCIL_SIZE, format->stencil},
        {EGL_SAMPLES, format->samples}};
    EGLint type = 0;
    eglGetConfigAttrib(host->display, config, EGL_COLOR_COMPONENT_TYPE_EXT, &type);
    int64_t total = (type == EGL_COLOR_COMPONENT_TYPE_FLOAT_EXT) != format->is_floating ? 1000 : 0;
    for (size_t i = 0; i < COUNT_OF(wanted); i++) {
        EGLint value = 0;
        eglGetConfigAttrib(host->display, config, wanted[i][0], &value);
        total += value < wanted[i][1] ? 16 * ((int64_t)wanted[i][1] - value)
                                      : (int64_t)value - wanted[i][1];
    }
    return total;
}

static EGLConfig nearest_config(const struct host *host, const struct surface_format *format) {
    EGLConfig configs[1024], best = NULL;
    EGLint count = 0;
    int64_t least = INT64_MAX;
    eglGetConfigs(host->display, configs, COUNT_OF(configs), &count);
    for (EGLint i = 0; i < count && least; i++) {
        EGLint kinds = 0, apis = 0;
        eglGetConfigAttrib(host->display, configs[i], EGL_SURFACE_TYPE, &kinds);
        eglGetConfigAttrib(host->display, configs[i], EGL_RENDERABLE_TYPE, &apis);
        if (kinds & EGL_PBUFFER_BIT && apis & EGL_OPENGL_ES2_BIT &&
            distance(host, configs[i], format) < least)
            least = distance(host, best = configs[i], format);
    }
    return best;
}

static EGLConfig config_with_id(const struct host *host, EGLint id) {
    EGLConfig config = NULL;
    EGLint count;
    eglChooseConfig(host->display, (EGLint[]){EGL_CONFIG_ID, id, EGL_NONE}, &config, 1, &count);
    return config;
}

/* NVIDIA's driver gives the very version that is asked for. Each holds all of the earlier ones, and
 * jgfx's own shaders and calls may need more than the program's did, so the latest comes first. */
static EGLContext create_desktop_context(const struct host *host, EGLConfig config,
                                         EGLContext share, bool is_core) {
    /* A context of 3.1 need not have the old calls. */
    static const int versions[] = {46, 45, 44, 43, 42, 41, 40, 33, 32, 30, 21, 10};
    EGLContext context = EGL_NO_CONTEXT;
    eglBindAPI(EGL_OPENGL_API);
    for (size_t i = 0; i < COUNT_OF(versions) && !context; i++) {
        int version = versions[i];
        if (is_core && version < 32)
            break;
        const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION,
                                     version / 10,
                                     EGL_CONTEXT_MINOR_VERSION,
                                     version % 10,
                                     version < 32 ? EGL_NONE : EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                     is_core ? EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT
                                             : EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT,
                                     EGL_NONE};
        context = eglCreateContext(host->display, config, share, attributes);
    }
    eglBindAPI(EGL_OPENGL_ES_API);
    return context;
}

static EGLContext create_context(const struct host *host, EGLConfig config, EGLContext share,
                                 struct context_kind kind) {
    if (profile_is_desktop(kind.profile))
        return create_desktop_context(host, config, share, kind.profile == PROFILE_CORE);
    /* See run/es1.h. */
    EGLContext context = kind.profile == PROFILE_ES1
                             ? create_desktop_context(host, config, share, false)
                             : EGL_NO_CONTEXT;
    if (context)
        return context;
    return eglCreateContext(
        host->display, config, share,
        (EGLint[]){EGL_CONTEXT_CLIENT_VERSION, kind.profile == PROFILE_ES1 ? 1 : 3, EGL_NONE});
}

EGLContext host_create_context_for(const struct host *host, EGLContext share,
                                   const struct surface_format *format, struct context_kind kind) {
    return create_context(
        host, host->needs_config ? nearest_config(host, format) : EGL_NO_CONFIG_KHR, share, kind);
}

EGLContext host_create_context(const struct host *host, EGLContext share) {
    return host_create_context_for(host, share, &rgba8,
                                   (struct context_kind){.profile = PROFILE_ES});
}

bool host_make_current(const struct host *host, EGLSurface draw, EGLSurface read,
                       EGLContext context) {
    static enum gl_profile loaded = PROFILE_ES;
    if (!eglMakeCurrent(host->display, draw, read, context))
        return false;
    enum gl_profile profile = context ? gl_context_kind().profile : loaded;
    if (profile != loaded)
        host_load_functions(lookup, loaded = profile);
    return true;
}

/* A desktop context that was first current with no surface may have chosen no buffer. */
static void choose_only_buffer(void) {
    if (!gl_is_desktop())
        return;
    gl.BindFramebuffer(GL_FRAMEBUFFER, 0);
    GLenum buffer = window_color_buffer(GL_FRAMEBUFFER);
    gl.DrawBuffer(buffer);
    gl.ReadBuffer(buffer);
}

bool host_enter_spare(const struct host *host, EGLContext spare, EGLSurface surface) {
    EGLint id;
    if (host_make_current(host, surface, surface, spare)) {
        if (surface)
            choose_only_buffer();
        return true;
    }
    if (!host->needs_config || !eglQuerySurface(host->display, surface, EGL_CONFIG_ID, &id) ||
        !host_make_current(host, EGL_NO_SURFACE, EGL_NO_SURFACE, spare))
        return false;
    EGLContext suited = create_context(host, config_with_id(host, id), spare, gl_context_kind());
    bool has_entered = suited && host_make_current(host, surface, surface, suited);
    eglDestroyContext(host->display, suited);
    return has_entered;
}

void host_give_first_surface(const struct host *host, EGLContext context) {
    EGLint id = 0;
    if (host->needs_config)
        eglQueryContext(host->display, context, EGL_CONFIG_ID, &id);
    EGLSurface surface = eglCreatePbufferSurface(
        host->display, host->needs_config ? config_with_id(host, id) : nearest_config(host, &rgba8),
        (EGLint[]){EGL_WIDTH, 1, EGL_HEIGHT, 1, EGL_NONE});
    host_make_current(host, surface, surface, context);
    eglDestroySurface(host->display, surface);
}

static bool try_display(struct host *host, EGLenum platform, void *native) {
    PFNEGLGETPLATFORMDISPLAYEXTPROC get_display =
        (PFNEGLGETPLATFORMDISPLAYEXTPROC)lookup("eglGetPlatformDisplayEXT");
    host->display = get_display ? get_display(platform, native, NULL) : EGL_NO_DISPLAY;
    if (!host->display || !eglInitialize(host->display, NULL, NULL))
        return false;
    const char *extensions = eglQueryString(host->display, EGL_EXTENSIONS);
    host->needs_config = !extensions || !strstr(extensions, "EGL_KHR_no_config_context");
    EGLContext context = host_create_context(host, EGL_NO_CONTEXT);
    if (!context || !eglMakeCurrent(host->display, EGL_NO_SURFACE, EGL_NO_SURFACE, context)) {
        eglTerminate(host->display);
        return false;
    }
    host_load_functions(host->lookup = lookup, PROFILE_ES);
    snprintf(host->renderer, sizeof host->renderer, "%s", (const char *)gl.GetString(GL_RENDERER));
    snprintf(host->version, sizeof host->version, "%s", (const char *)gl.GetString(GL_VERSION));
    eglMakeCurrent(host->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(host->display, context);
    return true;
}

const struct host *host_get(void) {
    static struct host host;
    EGLDeviceEXT devices[16];
    EGLint count = 0;
    if (host.lookup)
        return &host;
    PFNEGLQUERYDEVICESEXTPROC query_devices =
        (PFNEGLQUERYDEVICESEXTPROC)lookup("eglQueryDevicesEXT");
    if (query_devices)
        query_devices(COUNT_OF(devices), devices, &count);
    for (EGLint i = 0; i < count; i++) {
        if (try_display(&host, EGL_PLATFORM_DEVICE_EXT, devices[i]))
            return &host;
    }
    return try_display(&host, EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY) ? &host : NULL;
}

EGLSurface host_create_surface(const struct host *host, const struct surface_format *format,
                               int width, int height, bool *is_exact) {
    EGLConfig best = nearest_config(host, format);
    EGLint attributes[] = {EGL_WIDTH,
                           width,
                           EGL_HEIGHT,
                           height,
                           format->is_srgb ? EGL_GL_COLORSPACE : EGL_NONE,
                           EGL_GL_COLORSPACE_SRGB,
                           EGL_NONE};
    EGLSurface surface = eglCreatePbufferSurface(host->display, best, attributes);
    *is_exact = surface && !distance(host, best, format);
    if (!surface) {
        attributes[4] = EGL_NONE;
        surface = eglCreatePbufferSurface(host->display, best, attributes);
    }
    return surface;
}
