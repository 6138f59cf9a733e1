#include "harness.h"
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct harness harness = {.frame = -1, .frame_count = 10};
static const char *dump_folder;

void harness_fail(const char *condition, const char *file, int line) {
    fprintf(stderr, "%s:%d: frame %d needs %s.\n", basename(file), line, harness.frame, condition);
    exit(1);
}

void *harness_load(const char *name) {
    void *function = (void *)eglGetProcAddress(name);
    if (!function)
        harness_fail(name, __FILE__, __LINE__);
    return function;
}

const struct stand_in *harness_stand_in(void) {
    if (!stand_in())
        harness_fail("the stand-in's folder in LD_LIBRARY_PATH", __FILE__, __LINE__);
    return stand_in();
}

void harness_open_display(EGLDisplay display, EGLint surface_type) {
    // clang-format off
    const EGLint wanted[] = {
        EGL_SURFACE_TYPE, surface_type, EGL_RENDERABLE_TYPE, EGL_OPENGL_ES2_BIT,
        EGL_RED_SIZE, 8, EGL_GREEN_SIZE, 8, EGL_BLUE_SIZE, 8, EGL_ALPHA_SIZE, 8, EGL_NONE};
    // clang-format on
    EGLConfig configs[64];
    EGLint count = 0, red_size = 0;
    harness.display = display;
    require(eglInitialize(display, NULL, NULL));
    require(eglChooseConfig(display, wanted, configs, COUNT(configs), &count));
    for (int i = 0; i < count && red_size != 8; i++) {
        harness.config = configs[i];
        eglGetConfigAttrib(display, configs[i], EGL_RED_SIZE, &red_size);
    }
    require(red_size == 8);
}

EGLDisplay harness_device_display(void) {
    EGLDeviceEXT devices[16];
    EGLint count = 0;
    EGLDisplay display = EGL_NO_DISPLAY;
    require(PROC(eglQueryDevicesEXT)(COUNT(devices), devices, &count));
    for (int i = 0; i < count && !display; i++) {
        display = PROC(eglGetPlatformDisplayEXT)(EGL_PLATFORM_DEVICE_EXT, devices[i], NULL);
        if (!eglInitialize(display, NULL, NULL))
            display = EGL_NO_DISPLAY;
    }
    return display;
}

EGLContext harness_create_context(int version) {
    const EGLint attributes[] = {EGL_CONTEXT_CLIENT_VERSION, version, EGL_NONE};
    EGLContext context = eglCreateContext(harness.display, harness.config, NULL, attributes);
    require(context);
    return context;
}

void harness_start(EGLSurface surface, int version) {
    require(surface);
    harness.surface = surface;
    harness.context = harness_create_context(version);
    require(eglMakeCurrent(harness.display, surface, surface, harness.context));
}

void harness_open_window(int version) {
    static const struct native_window window = {WINDOW_WIDTH, WINDOW_HEIGHT, 2};
    harness_stand_in();
    unsetenv("DISPLAY"); /* X would not know this window */
    harness_open_display(eglGetDisplay(EGL_DEFAULT_DISPLAY), EGL_WINDOW_BIT);
    harness_start(
        eglCreateWindowSurface(harness.display, harness.config, (EGLNativeWindowType)&window, NULL),
        version);
}

void harness_open_pbuffer(int version) {
    const EGLint size[] = {EGL_WIDTH, WINDOW_WIDTH, EGL_HEIGHT, WINDOW_HEIGHT, EGL_NONE};
    harness_open_display(harness_device_display(), EGL_PBUFFER_BIT);
    harness_start(eglCreatePbufferSurface(harness.display, harness.config, size), version);
}

bool harness_next_frame(void) {
    return ++harness.frame < harness.frame_count;
}

static void dump_window(void) {
    static uint8_t rgba[WINDOW_HEIGHT][WINDOW_WIDTH][4];
    glReadPixels(0, 0, WINDOW_WIDTH, WINDOW_HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, rgba);
    char path[4096];
    snprintf(path, sizeof path, "%s/%d.ppm", dump_folder, harness.frame);
    FILE *file = fopen(path, "wb");
    if (!file)
        harness_fail("a dump folder that can be written", __FILE__, __LINE__);
    fprintf(file, "P6\n%d %d\n255\n", WINDOW_WIDTH, WINDOW_HEIGHT);
    for (int y = WINDOW_HEIGHT - 1; y >= 0; y--)
        for (int x = 0; x < WINDOW_WIDTH; x++)
            fwrite(rgba[y][x], 1, 3, file);
    require(fclose(file) == 0);
}

void harness_finish_frame(void) {
    require(glGetError() == GL_NO_ERROR);
    require(eglGetError() == EGL_SUCCESS);
    if (dump_folder)
        dump_window();
}

void harness_swap(void) {
    harness_finish_frame();
    require(eglSwapBuffers(harness.display, harness.surface));
}

static void *run(void *program) {
    ((const struct program *)program)->run();
    require(eglMakeCurrent(harness.display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT));
    require(eglDestroySurface(harness.display, harness.surface));
    require(eglDestroyContext(harness.display, harness.context));
    require(eglTerminate(harness.display));
    return NULL;
}

int main(int argc, char **argv) {
    const char *name = argc > 1 ? argv[1] : "";
    bool lists_all = strcmp(name, "--list") == 0;
    if (lists_all || strcmp(name, "--list-portable") == 0) {
        for (const struct program *program = programs; program->name; program++)
            if (lists_all || program->is_portable)
                puts(program->name);
        return 0;
    }
    const struct program *program = programs;
    while (program->name && strcmp(program->name, name) != 0)
        program++;
    char *end = "";
    if (argc > 2)
        harness.frame_count = (int)strtol(argv[2], &end, 10);
    if (!program->name || *end || argc > 4) {
        fprintf(stderr, "usage: %s --list | --list-portable | NAME [FRAMES [DUMP_FOLDER]]\n",
                *argv);
        return 2;
    }
    dump_folder = argc > 3 ? argv[3] : NULL;
    pthread_t thread;
    if (!program->has_own_thread)
        run((void *)program);
    else
        require(!pthread_create(&thread, NULL, run, (void *)program) &&
                !pthread_join(thread, NULL));
    /* --last saves only when a program fails. */
    const char *status = getenv("TEGRA_EXIT");
    return status ? (int)strtol(status, NULL, 10) : 0;
}
