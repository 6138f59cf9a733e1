#include "replay/player/host.h"
#include <EGL/eglext.h>
#include <stdio.h>
#include <stdlib.h>

static api_function lookup(const char *name) {
    return eglGetProcAddress(name);
}

EGLContext host_create_context(const struct host *host, EGLContext share) {
    return eglCreateContext(host->display, EGL_NO_CONFIG_KHR, share,
                            (EGLint[]){EGL_CONTEXT_CLIENT_VERSION, 3, EGL_NONE});
}

static bool try_display(struct host *host, EGLenum platform, void *native) {
    PFNEGLGETPLATFORMDISPLAYEXTPROC get_display =
        (PFNEGLGETPLATFORMDISPLAYEXTPROC)lookup("eglGetPlatformDisplayEXT");
    host->display = get_display ? get_display(platform, native, NULL) : EGL_NO_DISPLAY;
    if (!host->display || !eglInitialize(host->display, NULL, NULL))
        return false;
    EGLContext context = host_create_context(host, EGL_NO_CONTEXT);
    if (!context || !eglMakeCurrent(host->display, EGL_NO_SURFACE, EGL_NO_SURFACE, context)) {
        eglTerminate(host->display);
        return false;
    }
    host_load_functions(host->lookup = lookup);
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

EGLSurface host_create_surface(const struct host *host, const struct surface_format *format,
                               int width, int height, bool *is_exact) {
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
    EGLint attributes[] = {EGL_WIDTH,
                           width,
                           EGL_HEIGHT,
                           height,
                           format->is_srgb ? EGL_GL_COLORSPACE : EGL_NONE,
                           EGL_GL_COLORSPACE_SRGB,
                           EGL_NONE};
    EGLSurface surface = eglCreatePbufferSurface(host->display, best, attributes);
    *is_exact = surface && !least;
    if (!surface) {
        attributes[4] = EGL_NONE;
        surface = eglCreatePbufferSurface(host->display, best, attributes);
    }
    return surface;
}
