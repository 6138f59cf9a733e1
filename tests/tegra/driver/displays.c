/* GBM, and the default display without X, are Mesa's surfaceless platform. There and on a device,
 * every pbuffer config also serves windows and streams. */
#include "driver.h"

enum {
    EMULATED_SURFACES = EGL_WINDOW_BIT | EGL_STREAM_BIT_KHR
};

static struct map headless;
static EGLDisplay last_initialized;

EGLDisplay hook_eglGetPlatformDisplay(EGLenum platform, void *native, const EGLAttrib *attributes) {
    if (platform == EGL_PLATFORM_GBM_KHR) {
        platform = EGL_PLATFORM_SURFACELESS_MESA;
        native = NULL;
    }
    bool is_headless =
        platform == EGL_PLATFORM_SURFACELESS_MESA || platform == EGL_PLATFORM_DEVICE_EXT;
    EGLDisplay display =
        mesa.eglGetPlatformDisplay(platform, native, is_headless ? NULL : attributes);
    if (display)
        map_put(&headless, (uintptr_t)display, is_headless);
    return display;
}

EGLDisplay hook_eglGetPlatformDisplayEXT(EGLenum platform, void *native, const EGLint *attributes) {
    if (platform == EGL_PLATFORM_X11_KHR || platform == EGL_PLATFORM_WAYLAND_KHR)
        return mesa.eglGetPlatformDisplayEXT(platform, native, attributes);
    return hook_eglGetPlatformDisplay(platform, native, NULL);
}

EGLDisplay hook_eglGetDisplay(EGLNativeDisplayType native) {
    return native || getenv("DISPLAY")
               ? mesa.eglGetDisplay(native)
               : hook_eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
}

bool display_offers_no_config(void) {
    const char *setting = getenv("TEGRA_NO_CONFIG_CONTEXT");
    return !setting || strcmp(setting, "0") != 0;
}

bool display_is_headless(EGLDisplay display) {
    return map_get(&headless, (uintptr_t)display);
}

EGLBoolean hook_eglInitialize(EGLDisplay display, EGLint *major, EGLint *minor) {
    if (!mesa.eglInitialize(display, major, minor))
        return EGL_FALSE;
    last_initialized = display;
    return EGL_TRUE;
}

EGLDisplay display_last_initialized(void) {
    return last_initialized;
}

EGLBoolean hook_eglTerminate(EGLDisplay display) {
    if (display == last_initialized)
        last_initialized = EGL_NO_DISPLAY;
    windows_terminate(display);
    groups_terminate(display);
    return mesa.eglTerminate(display);
}

EGLBoolean hook_eglChooseConfig(EGLDisplay display, const EGLint *wanted, EGLConfig *configs,
                                EGLint capacity, EGLint *count) {
    EGLint kinds = attribute(wanted, EGL_SURFACE_TYPE, EGL_WINDOW_BIT);
    if (!display_is_headless(display) || kinds == EGL_DONT_CARE || !(kinds & EMULATED_SURFACES))
        return mesa.eglChooseConfig(display, wanted, configs, capacity, count);
    EGLint list[128] = {EGL_SURFACE_TYPE, (kinds & ~EMULATED_SURFACES) | EGL_PBUFFER_BIT};
    int length = 2;
    for (; wanted && *wanted != EGL_NONE && length + 2 < COUNT(list); wanted += 2) {
        if (*wanted != EGL_SURFACE_TYPE) {
            list[length++] = wanted[0];
            list[length++] = wanted[1];
        }
    }
    list[length] = EGL_NONE;
    return mesa.eglChooseConfig(display, list, configs, capacity, count);
}

EGLBoolean hook_eglGetConfigAttrib(EGLDisplay display, EGLConfig config, EGLint name,
                                   EGLint *value) {
    if (!mesa.eglGetConfigAttrib(display, config, name, value))
        return EGL_FALSE;
    if (name == EGL_SURFACE_TYPE && display_is_headless(display) && *value & EGL_PBUFFER_BIT)
        *value |= EMULATED_SURFACES;
    return EGL_TRUE;
}
