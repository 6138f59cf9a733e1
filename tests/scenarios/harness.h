// Runs one deliberately awkward GL program. Its frames 5-7 depend on what earlier frames did, so
// a capture of them replays exactly only if the debugger saved everything.
//
// To add a scenario, write a function and add a row to the table at the end of its theme's file.
// The themes in desktop/ make a second program, desktop_scenario, with desktop OpenGL's headers.
#ifndef SCENARIOS_HARNESS_H
#define SCENARIOS_HARNESS_H

#include <EGL/egl.h>
#include <EGL/eglext.h>
#ifdef SCENARIO_DESKTOP
#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>
#include <GL/glext.h>
#else
#include <GLES3/gl32.h>
#include <GLES2/gl2ext.h>
#endif
#include <stdbool.h>
#include <stddef.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))
// Declares a local variable, named after an extension's function, that points to it.
#define LOAD(type, function) type function = (type)harness_load(#function)

enum {
    SIZE = 64,
    RANGE_FIRST = 5,
    RANGE_LAST = 7
};

enum context_request {
    CONTEXT_DEFAULT, // ES 3.2, or in desktop_scenario a core profile with a vertex array bound
    CONTEXT_COMPATIBILITY,
    CONTEXT_ES1,
};

struct scenario {
    const char *name;
    // Called for each frame, from 0. Must return with harness.surface current.
    void (*draw)(int frame);
    bool keeps_pixels; // the harness calls glClear before frame 0 only, not before every frame
    bool keeps_errors; // the harness does not call glGetError after each frame
    enum context_request context;
    int samples; // of the window
};

// One table for each theme, ended by a row with no name.
extern const struct scenario client_array_scenarios[], compute_scenarios[], context_scenarios[],
    deferred_scenarios[], error_scenarios[], extension_scenarios[], framebuffer_scenarios[],
    image_scenarios[], lifetime_scenarios[], map_scenarios[], portable_scenarios[],
    program_scenarios[], spanning_scenarios[], stage_scenarios[], state_scenarios[],
    texture_scenarios[], thread_scenarios[], transfer_scenarios[], uniform_scenarios[],
    unpromised_scenarios[], vertex_scenarios[];

// A theme in desktop/ names its table with this, and needs no other mention.
#define DESKTOP_THEME(table)                                                                       \
    __attribute__((constructor)) static void add_##table(void) {                                   \
        harness_add_theme(table);                                                                  \
    }
void harness_add_theme(const struct scenario *table);

extern struct harness {
    EGLDisplay display;
    EGLConfig config;
    EGLContext context;
    EGLSurface surface; // the one that is swapped
} harness;

// Ends the program with status 1, and says what the current frame needs.
_Noreturn void harness_fail(const char *need);

static inline void require(bool condition, const char *need) {
    if (!condition) {
        harness_fail(need);
    }
}

// These call harness_fail if they cannot do their job.
__eglMustCastToProperFunctionPointerType harness_load(const char *function);
EGLContext harness_create_context(EGLContext share);
EGLSurface harness_create_pbuffer(int width, int height);
void harness_make_current(EGLSurface surface, EGLContext context);
void harness_recreate_surface(int width, int height);

// These print what must be the same with and without a debugger; never pass names or pointers.
void observe(const char *what, long value);
void observe_bytes(const char *what, const void *bytes, size_t size);
void observe_buffer(const char *what, GLenum target, size_t size);
void observe_integer(const char *what, GLenum state);
// Calls glGetError. Any other answer is printed as unexpected and makes the exit status 1.
void expect_error(GLenum expected);

#endif
