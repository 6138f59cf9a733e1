#include "harness.h"

#include <X11/Xlib.h>
#include <X11/Xutil.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct harness harness;

static const struct scenario *themes[64] = {
#if defined(SCENARIO_DESKTOP) || defined(SCENARIO_OWN_THEMES)
    NULL,
#else
    state_scenarios,      framebuffer_scenarios, image_scenarios,     client_array_scenarios,
    vertex_scenarios,     program_scenarios,     uniform_scenarios,   compute_scenarios,
    stage_scenarios,      texture_scenarios,     transfer_scenarios,  lifetime_scenarios,
    error_scenarios,      map_scenarios,         spanning_scenarios,  context_scenarios,
    deferred_scenarios,   thread_scenarios,      extension_scenarios, portable_scenarios,
    unpromised_scenarios,
#endif
};

static Display *x_display; // NULL on the surfaceless platform
static Window x_window;
static enum context_request requested;
static int current_frame;
static bool saw_unexpected_error;

void harness_add_theme(const struct scenario *table) {
    int count = 0;
    while (themes[count]) {
        count++;
    }
    require(count + 1 < COUNT(themes), "room for its theme");
    themes[count] = table;
}

void harness_fail(const char *need) {
    fprintf(stderr, "scenario: frame %d needs %s.\n", current_frame, need);
    exit(1);
}

__eglMustCastToProperFunctionPointerType harness_load(const char *function) {
    __eglMustCastToProperFunctionPointerType address = eglGetProcAddress(function);
    require(address != NULL, function);
    return address;
}

void observe(const char *what, long value) {
    printf("frame %d: %s = %ld\n", current_frame, what, value);
}

void observe_bytes(const char *what, const void *bytes, size_t size) {
    uint32_t hash = 2166136261u; // FNV-1a
    for (size_t i = 0; i < size; i++) {
        hash = (hash ^ ((const uint8_t *)bytes)[i]) * 16777619u;
    }
    printf("frame %d: %s hashes to %08x\n", current_frame, what, hash);
}

void observe_buffer(const char *what, GLenum target, size_t size) {
    const void *bytes = glMapBufferRange(target, 0, size, GL_MAP_READ_BIT);
    require(bytes != NULL, "a buffer that maps for reading");
    observe_bytes(what, bytes, size);
    glUnmapBuffer(target);
}

void observe_integer(const char *what, GLenum state) {
    GLint value = -1;
    glGetIntegerv(state, &value);
    observe(what, value);
}

void expect_error(GLenum expected) {
    GLenum error = glGetError();
    if (error != expected) {
        printf("frame %d: unexpected GL error 0x%x, not 0x%x\n", current_frame, error, expected);
        saw_unexpected_error = true;
    } else if (error != GL_NO_ERROR) {
        printf("frame %d: GL error 0x%x\n", current_frame, error);
    }
}

static bool is_desktop(void) {
#ifdef SCENARIO_DESKTOP
    return requested != CONTEXT_ES1;
#else
    return false;
#endif
}

EGLContext harness_create_context(EGLContext share) {
    // clang-format off
    const EGLint es1[] = {EGL_CONTEXT_MAJOR_VERSION, 1, EGL_NONE};
    const EGLint es3[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 2, EGL_NONE};
    // Such as 33. All that is later then comes from extensions.
    const char *asked = getenv("SCENARIO_VERSION");
    int version = asked ? atoi(asked) : 45;
    const EGLint desktop[] = {
        EGL_CONTEXT_MAJOR_VERSION, version / 10, EGL_CONTEXT_MINOR_VERSION, version % 10,
        EGL_CONTEXT_OPENGL_PROFILE_MASK,
        requested == CONTEXT_COMPATIBILITY ? EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT
                                           : EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
    // clang-format on
    if (is_desktop()) {
        eglBindAPI(EGL_OPENGL_API);
    }
    EGLContext context = eglCreateContext(harness.display, harness.config, share,
                                          is_desktop()               ? desktop
                                          : requested == CONTEXT_ES1 ? es1
                                                                     : es3);
    require(context != EGL_NO_CONTEXT,
            is_desktop() ? "an OpenGL 4.5 context" : "an OpenGL ES 3.2 or 1.1 context");
    return context;
}

EGLSurface harness_create_pbuffer(int width, int height) {
    const EGLint size[] = {EGL_WIDTH, width, EGL_HEIGHT, height, EGL_NONE};
    EGLSurface surface = eglCreatePbufferSurface(harness.display, harness.config, size);
    require(surface != EGL_NO_SURFACE, "a pbuffer");
    return surface;
}

void harness_make_current(EGLSurface surface, EGLContext context) {
    require(eglMakeCurrent(harness.display, surface, surface, context), "eglMakeCurrent to work");
}

static EGLint config_attribute(EGLConfig config, EGLint attribute) {
    EGLint value = 0;
    eglGetConfigAttrib(harness.display, config, attribute, &value);
    return value;
}

static EGLSurface create_window(int width, int height) {
    XVisualInfo wanted = {.visualid = config_attribute(harness.config, EGL_NATIVE_VISUAL_ID)};
    int count;
    XVisualInfo *visual = XGetVisualInfo(x_display, VisualIDMask, &wanted, &count);
    require(visual != NULL, "an X visual for its EGL config");
    Window root = DefaultRootWindow(x_display);
    // With override_redirect, no window manager can change the size.
    XSetWindowAttributes attributes = {
        .colormap = XCreateColormap(x_display, root, visual->visual, AllocNone),
        .override_redirect = True,
    };
    x_window =
        XCreateWindow(x_display, root, 0, 0, width, height, 0, visual->depth, InputOutput,
                      visual->visual, CWColormap | CWBorderPixel | CWOverrideRedirect, &attributes);
    XFree(visual);
    XMapWindow(x_display, x_window);
    XSync(x_display, False);
    EGLSurface surface = eglCreateWindowSurface(harness.display, harness.config, x_window, NULL);
    require(surface != EGL_NO_SURFACE, "a window surface");
    return surface;
}

void harness_recreate_surface(int width, int height) {
    if (harness.surface != EGL_NO_SURFACE) {
        harness_make_current(EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglDestroySurface(harness.display, harness.surface);
    }
    if (x_window) {
        XDestroyWindow(x_display, x_window);
    }
    harness.surface =
        x_display ? create_window(width, height) : harness_create_pbuffer(width, height);
    harness_make_current(harness.surface, harness.context);
}

static EGLConfig choose_config(int samples) {
    // clang-format off
    const EGLint wanted[] = {
        EGL_SURFACE_TYPE, EGL_PBUFFER_BIT | (x_display ? EGL_WINDOW_BIT : 0),
        EGL_RENDERABLE_TYPE, EGL_OPENGL_ES3_BIT,
        EGL_RED_SIZE, 8, EGL_GREEN_SIZE, 8, EGL_BLUE_SIZE, 8, EGL_ALPHA_SIZE, 8,
        EGL_DEPTH_SIZE, 24, EGL_STENCIL_SIZE, 8, EGL_SAMPLES, samples, EGL_NONE};
    // clang-format on
    EGLConfig configs[64];
    EGLint count = 0;
    eglChooseConfig(harness.display, wanted, configs, COUNT(configs), &count);
    // EGL sorts deeper colour first.
    int chosen = 0;
    while (chosen < count && config_attribute(configs[chosen], EGL_RED_SIZE) != 8) {
        chosen++;
    }
    require(chosen < count, "an RGBA8 D24S8 config");
    return configs[chosen];
}

static void open_display(int samples) {
    const char *use_x11 = getenv("SCENARIO_X11");
    if (use_x11 && strcmp(use_x11, "1") == 0) {
        XInitThreads();
        x_display = XOpenDisplay(NULL);
        require(x_display != NULL, "an X server; try xvfb-run, or unset SCENARIO_X11");
    }
    EGLenum platform = x_display ? EGL_PLATFORM_X11_KHR : EGL_PLATFORM_SURFACELESS_MESA;
    harness.display = eglGetPlatformDisplay(platform, x_display, NULL);
    // NVIDIA's older drivers have no surfaceless platform.
    if (!x_display && !eglInitialize(harness.display, NULL, NULL)) {
        LOAD(PFNEGLQUERYDEVICESEXTPROC, eglQueryDevicesEXT);
        EGLDeviceEXT device = EGL_NO_DEVICE_EXT;
        eglQueryDevicesEXT(1, &device, &(EGLint){0});
        harness.display = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, NULL);
    }
    require(eglInitialize(harness.display, NULL, NULL), "an EGL display");
    harness.config = choose_config(samples);
    harness.context = harness_create_context(EGL_NO_CONTEXT);
    harness_recreate_surface(SIZE, SIZE);
    if (is_desktop() && requested == CONTEXT_DEFAULT) {
        GLuint array;
        glGenVertexArrays(1, &array);
        glBindVertexArray(array);
    }
}

static void close_display(void) {
    harness_make_current(EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglTerminate(harness.display);
    if (x_display) {
        XCloseDisplay(x_display);
    }
}

// Raises no error and calls no glGetError, so that a pending error stays pending.
static void read_window(int width, int height, uint8_t *rgba) {
    static const GLenum pack_state[] = {GL_PACK_ALIGNMENT, GL_PACK_ROW_LENGTH, GL_PACK_SKIP_ROWS,
                                        GL_PACK_SKIP_PIXELS};
    if (requested == CONTEXT_ES1) {
        glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, rgba);
        return;
    }
    GLint saved[COUNT(pack_state)], framebuffer, pack_buffer, read_buffer;
    for (int i = 0; i < COUNT(pack_state); i++) {
        glGetIntegerv(pack_state[i], &saved[i]);
        glPixelStorei(pack_state[i], pack_state[i] == GL_PACK_ALIGNMENT ? 4 : 0);
    }
    glGetIntegerv(GL_READ_FRAMEBUFFER_BINDING, &framebuffer);
    glGetIntegerv(GL_PIXEL_PACK_BUFFER_BINDING, &pack_buffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    glBindBuffer(GL_PIXEL_PACK_BUFFER, 0);
    glGetIntegerv(GL_READ_BUFFER, &read_buffer);
    if (read_buffer == GL_NONE) {
        glReadBuffer(GL_BACK);
    }

    glReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, rgba);

    if (read_buffer == GL_NONE) {
        glReadBuffer(GL_NONE);
    }
    glBindBuffer(GL_PIXEL_PACK_BUFFER, pack_buffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    for (int i = 0; i < COUNT(pack_state); i++) {
        glPixelStorei(pack_state[i], saved[i]);
    }
}

static void dump_window(const char *folder) {
    EGLint width, height;
    eglQuerySurface(harness.display, harness.surface, EGL_WIDTH, &width);
    eglQuerySurface(harness.display, harness.surface, EGL_HEIGHT, &height);
    uint8_t *rgba = calloc((size_t)width * height, 4);
    require(rgba != NULL, "memory for its picture");
    read_window(width, height, rgba);

    char path[4096];
    snprintf(path, sizeof path, "%s/%d.ppm", folder, current_frame);
    FILE *file = fopen(path, "wb");
    require(file != NULL, "SCENARIO_DUMP to name a writable folder");
    fprintf(file, "P6\n%d %d\n255\n", width, height);
    for (int y = height - 1; y >= 0; y--) {
        for (int x = 0; x < width; x++) {
            fwrite(&rgba[(y * width + x) * 4], 1, 3, file);
        }
    }
    free(rgba);
    require(fclose(file) == 0, "disk space for its picture");
}

static int frame_count(void) {
    const char *text = getenv("SCENARIO_FRAMES");
    if (!text) {
        return 10;
    }
    char *end;
    long count = strtol(text, &end, 10);
    require(end != text && !*end && count >= 0 && count <= INT32_MAX,
            "SCENARIO_FRAMES to be a count");
    return (int)count;
}

static int run(const struct scenario *scenario) {
    const char *dump_folder = getenv("SCENARIO_DUMP");
    int count = frame_count();
    requested = scenario->context;
    open_display(scenario->samples);
    glClearColor(0.1f, 0.1f, 0.2f, 1);
    for (current_frame = 0; current_frame < count; current_frame++) {
        if (current_frame == 0 || !scenario->keeps_pixels) {
            glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
        }
        scenario->draw(current_frame);
        if (!scenario->keeps_errors) {
            expect_error(GL_NO_ERROR);
        }
        if (dump_folder) {
            dump_window(dump_folder);
        }
        observe("swapped", eglSwapBuffers(harness.display, harness.surface));
    }
    close_display();
    // --last saves only when a program fails.
    const char *status = getenv("SCENARIO_EXIT");
    return status ? (int)strtol(status, NULL, 10) : saw_unexpected_error;
}

int main(int argc, char **argv) {
    if (argc != 2) {
        fputs("usage: scenario --list | NAME\n", stderr);
        return 2;
    }
    bool listing = strcmp(argv[1], "--list") == 0;
    for (int i = 0; themes[i]; i++) {
        for (const struct scenario *scenario = themes[i]; scenario->name; scenario++) {
            if (listing) {
                puts(scenario->name);
            } else if (strcmp(argv[1], scenario->name) == 0) {
                return run(scenario);
            }
        }
    }
    if (!listing) {
        fprintf(stderr, "scenario: none is named \"%s\". Try --list.\n", argv[1]);
    }
    return listing ? 0 : 2;
}
