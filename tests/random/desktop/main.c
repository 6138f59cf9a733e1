// random_desktop core|compatibility SEED [WORD...]: five frames of random desktop OpenGL. A word is
// the number or the name of operations to leave out, or a nudge from nudges.c. The same arguments
// always give the same log on stdout.
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "desktop.h"

enum {
    FRAME_COUNT = 5,
    // Most state is set once, before any range but the first.
    EARLY_OPERATIONS = 110,
    OPERATIONS_PER_DRAW = 12,
    DRAWS_PER_FRAME = 2,
};

bool is_compatibility;

static EGLDisplay display;
static EGLSurface surface;
static EGLContext contexts[2];
static char **words;

#define COMMON_OPERATIONS                                                                          \
    array_operations, common_settings, framebuffer_operations, pixel_operations,                   \
        program_operations, program_settings, texture_operations, texture_settings

static const struct operation *const core_steps[] = {COMMON_OPERATIONS, NULL};
static const struct operation *const compatibility_steps[] = {
    COMMON_OPERATIONS,      assembly_operations, assembly_settings, block_settings,
    fixed_array_operations, fixed_settings,      list_operations,   matrix_settings,
    raster_settings,        stack_operations,    stack_settings,    NULL};
static const struct operation *const core_actions[] = {common_draws, core_draws,
                                                       framebuffer_transfers, NULL};
static const struct operation *const compatibility_actions[] = {
    block_draws, common_draws, framebuffer_transfers, list_draws, raster_draws, NULL};

bool is_on_command_line(const char *wanted) {
    for (char **word = words; *word; word++)
        if (strcmp(*word, wanted) == 0)
            return true;
    return false;
}

// Each operation has chance of its own, so leaving one out does not change the others. Those that
// another one runs are numbered within it, as 17.2.
void run_one_of(const struct operation *const *tables) {
    static char number[64];
    static int count;
    const struct operation *operation = operation_pick(tables);
    uint32_t own_seed = random_word(), next_seed = random_word();
    size_t outer_length = strlen(number);
    int place = ++count;
    snprintf(number + outer_length, sizeof(number) - outer_length, "%s%d", outer_length ? "." : "",
             place);
    count = 0;
    if (!is_on_command_line(number) && !is_on_command_line(operation->name)) {
        printf("%s %s\n", number, operation->name);
        random_seed(own_seed);
        operation->run();
        nudge_after_operation();
    }
    count = place;
    number[outer_length] = '\0';
    random_seed(next_seed);
}

static void make_current(int index) {
    if (!contexts[index]) {
        EGLint profile = is_compatibility ? EGL_CONTEXT_OPENGL_COMPATIBILITY_PROFILE_BIT
                                          : EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT;
        const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION,
                                     4,
                                     EGL_CONTEXT_MINOR_VERSION,
                                     5,
                                     EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                     profile,
                                     EGL_NONE};
        contexts[index] = eglCreateContext(display, EGL_NO_CONFIG_KHR, contexts[0], attributes);
    }
    if (!contexts[index] || !eglMakeCurrent(display, surface, surface, contexts[index]))
        fail("OpenGL 4.5 on the surfaceless platform is needed (EGL error 0x%04x)", eglGetError());
}

void run_in_other_context(void (*run)(void)) {
    glFinish();
    make_current(1);
    run();
    glFinish();
    make_current(0);
}

static void open_window(void) {
    static const EGLint wanted[] = {EGL_SURFACE_TYPE,
                                    EGL_PBUFFER_BIT,
                                    EGL_RENDERABLE_TYPE,
                                    EGL_OPENGL_BIT,
                                    EGL_ALPHA_SIZE,
                                    8,
                                    EGL_DEPTH_SIZE,
                                    24,
                                    EGL_STENCIL_SIZE,
                                    8,
                                    EGL_NONE};
    EGLConfig config = NULL;
    display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
    eglInitialize(display, NULL, NULL);
    eglBindAPI(EGL_OPENGL_API);
    eglChooseConfig(display, wanted, &config, 1, &(EGLint){0});
    surface = eglCreatePbufferSurface(display, config,
                                      (EGLint[]){EGL_WIDTH, SIDE, EGL_HEIGHT, SIDE, EGL_NONE});
    make_current(0);
    // Swapping a pbuffer changes nothing, so this one clear defines it for good.
    glClearColor(0.2f, 0.3f, 0.4f, 0.5f);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
}

static void run_frame(int frame) {
    printf("frame %d\n", frame);
    if (is_compatibility)
        lists_close();
    for (int draw = 0; draw < DRAWS_PER_FRAME; draw++) {
        // The first draw shows mostly what the frame has inherited.
        int count = draw ? OPERATIONS_PER_DRAW * 2 : frame ? 3 : EARLY_OPERATIONS;
        for (int i = 0; i < count; i++)
            run_one_of(is_compatibility ? compatibility_steps : core_steps);
        // Drawing is what takes time, and only the last frames are in most ranges.
        if (frame || draw)
            run_one_of(is_compatibility ? compatibility_actions : core_actions);
    }
    pixels_read("picture");
    if (is_compatibility)
        lists_leave_open();
    eglSwapBuffers(display, surface);
}

int main(int argc, char **argv) {
    is_compatibility = argc > 1 && strcmp(argv[1], "compatibility") == 0;
    if (argc < 3 || (!is_compatibility && strcmp(argv[1], "core") != 0)) {
        fputs(
            "usage: random_desktop core|compatibility SEED [OPERATION TO LEAVE OUT | +NUDGE]...\n",
            stderr);
        return 2;
    }
    words = argv + 3;
    // After a crash, the last line names the operation that was running.
    setvbuf(stdout, NULL, _IOLBF, 0);
    random_seed(strtoull(argv[2], NULL, 10));
    open_window();
    pixels_init();
    arrays_init();
    textures_init();
    framebuffers_init();
    programs_init();
    if (is_compatibility) {
        assembly_init();
        lists_init();
    }
    for (int frame = 0; frame < FRAME_COUNT; frame++)
        run_frame(frame);
    printf("final error 0x%04x\n", glGetError());
    return 0;
}
