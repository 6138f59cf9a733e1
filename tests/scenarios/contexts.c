// More than one thread, context or surface.
#include "draw.h"

#include <pthread.h>
#include <semaphore.h>

static const char textured[] = FRAGMENT("uniform sampler2D image;", "texture(image, uv)");

static void return_to_main_context(void) {
    expect_error(GL_NO_ERROR);
    glFinish();
    harness_make_current(harness.surface, harness.context);
}

static struct {
    sem_t asked, answered;
    EGLContext context;
    GLuint texture;
    GLsync uploaded;
    int frame;
} loader;

// The context stays current on this thread, with its own bindings and pixel-store state.
static void *run_loader(void *unused) {
    harness_make_current(EGL_NO_SURFACE, loader.context);
    loader.texture = noise_texture(8, 20);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 5);
    while (sem_wait(&loader.asked) == 0 && loader.frame >= 0) {
        glTexSubImage2D(GL_TEXTURE_2D, 0, loader.frame % 8, 0, 1, 8, GL_RGBA, GL_UNSIGNED_BYTE,
                        noise(loader.frame));
        loader.uploaded = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
        glFlush();
        expect_error(GL_NO_ERROR);
        sem_post(&loader.answered);
    }
    eglReleaseThread();
    return unused;
}

// The threads take turns, so the order of all calls is the same on every run.
static void loader_thread(int frame) {
    enum {
        LAST_LOAD = 8
    };
    static pthread_t thread;
    if (frame == 0) {
        loader.context = harness_create_context(harness.context);
        sem_init(&loader.asked, 0, 0);
        sem_init(&loader.answered, 0, 0);
        require(pthread_create(&thread, NULL, run_loader, NULL) == 0, "a thread");
    }
    if (frame <= LAST_LOAD) {
        glFinish();
        loader.frame = frame;
        sem_post(&loader.asked);
        sem_wait(&loader.answered);
        glWaitSync(loader.uploaded, 0, GL_TIMEOUT_IGNORED);
        glDeleteSync(loader.uploaded);
    }
    if (frame == LAST_LOAD) {
        loader.frame = -1;
        sem_post(&loader.asked);
        pthread_join(thread, NULL);
    }
    show_texture(loader.texture, WHOLE);
}

static GLuint travelling_texture;

static void *draw_on_thread(void *frame) {
    harness_make_current(harness.surface, harness.context);
    show_texture(travelling_texture, bar(*(int *)frame));
    harness_make_current(EGL_NO_SURFACE, EGL_NO_CONTEXT);
    return NULL;
}

static void context_moves_between_threads(int frame) {
    if (frame == 0) {
        travelling_texture = noise_texture(4, 1);
        glColorMask(GL_TRUE, GL_TRUE, GL_FALSE, GL_TRUE);
    }
    pthread_t thread;
    harness_make_current(EGL_NO_SURFACE, EGL_NO_CONTEXT);
    require(pthread_create(&thread, NULL, draw_on_thread, &frame) == 0, "a thread");
    pthread_join(thread, NULL);
    harness_make_current(harness.surface, harness.context);
    paint(cell(0), WHITE);
}

// Both contexts make the same calls, so the same names mean different objects in each.
static void draw_with_unshared(int frame, EGLContext other) {
    static GLuint programs[2];
    const EGLContext contexts[] = {other, harness.context};
    for (int i = 0; i < 2; i++) {
        glFinish();
        harness_make_current(harness.surface, contexts[i]);
        if (frame == 0) {
            programs[i] = quad_program(textured);
            noise_texture(2 + i * 2, i);
            glViewport(0, i * 32, SIZE, 32);
        }
        quad_draw(programs[i], (struct box){frame % 10, 0, 48, 60, 0});
        expect_error(GL_NO_ERROR);
    }
}

static void unshared_contexts(int frame) {
    static EGLContext other;
    if (frame == 0) {
        other = harness_create_context(EGL_NO_CONTEXT);
    }
    draw_with_unshared(frame, other);
}

static void configless_context(int frame) {
    static EGLContext other;
    if (frame == 0) {
        const EGLint attributes[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
        other = eglCreateContext(harness.display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, attributes);
        require(other != EGL_NO_CONTEXT, "EGL_KHR_no_config_context");
    }
    draw_with_unshared(frame, other);
}

static void robust_context(int frame) {
    static EGLContext other;
    if (frame == 0) {
        // clang-format off
        const EGLint attributes[] = {
            EGL_CONTEXT_MAJOR_VERSION, 3,
            EGL_CONTEXT_OPENGL_ROBUST_ACCESS_EXT, EGL_TRUE,
            EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT, EGL_LOSE_CONTEXT_ON_RESET_EXT,
            EGL_NONE};
        // clang-format on
        other = eglCreateContext(harness.display, harness.config, EGL_NO_CONTEXT, attributes);
        require(other != EGL_NO_CONTEXT, "EGL_EXT_create_context_robustness");
    }
    draw_with_unshared(frame, other);
    glFinish();
    harness_make_current(harness.surface, other);
    GLubyte pixel[4] = {0};
    glReadnPixels(20, 10, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, sizeof pixel, pixel);
    observe_bytes("pixel", pixel, sizeof pixel);
    observe_integer("reset strategy", GL_RESET_NOTIFICATION_STRATEGY);
    observe("reset status", glGetGraphicsResetStatus());
    return_to_main_context();
}

// Each frame makes a context and a surface, and destroys those of the frame before.
static void contexts_made_and_destroyed(int frame) {
    static EGLContext old_context;
    static EGLSurface old_surface;
    static GLuint texture;
    if (frame == 0) {
        texture = noise_texture(SIZE, 1);
    }
    glFinish();
    EGLContext context = harness_create_context(harness.context);
    EGLSurface surface = harness_create_pbuffer(16, 16);
    harness_make_current(surface, context);
    paint(WHOLE, frame_color(frame));
    glBindTexture(GL_TEXTURE_2D, texture);
    glCopyTexSubImage2D(GL_TEXTURE_2D, 0, frame % 4 * 16, frame / 4 % 4 * 16, 0, 0, 16, 16);
    if (frame > 0) {
        observe("context destroyed", eglDestroyContext(harness.display, old_context));
        observe("surface destroyed", eglDestroySurface(harness.display, old_surface));
    }
    old_context = context;
    old_surface = surface;
    return_to_main_context();
    show_texture(texture, WHOLE);
}

// Shared objects outlive the context that made them.
static void creator_context_destroyed(int frame) {
    static GLuint program, texture;
    if (frame == 0) {
        EGLContext creator = harness_create_context(harness.context);
        harness_make_current(EGL_NO_SURFACE, creator);
        program = quad_program(textured);
        texture = noise_texture(4, 1);
        eglDestroyContext(harness.display, creator); // takes effect once it is no longer current
        return_to_main_context();
    }
    glBindTexture(GL_TEXTURE_2D, texture);
    quad_draw(program, bar(frame));
}

// The second surface is never swapped, and is not current when a frame starts.
static void second_surface_as_read_surface(int frame) {
    static EGLSurface canvas;
    if (frame == 0) {
        canvas = harness_create_pbuffer(SIZE, SIZE);
    }
    harness_make_current(canvas, harness.context);
    if (frame == 0) {
        paint(WHOLE, BLUE);
    }
    paint(cell(frame), frame_color(frame));
    observe("made current",
            eglMakeCurrent(harness.display, harness.surface, canvas, harness.context));
    glBlitFramebuffer(0, 0, SIZE, SIZE, 0, 0, SIZE, SIZE, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    return_to_main_context();
}

// A context keeps its viewport when it meets a new surface, so frame 6 is cut off.
static void surface_recreated(int frame) {
    static GLuint texture;
    if (frame == 0) {
        texture = noise_texture(8, 1);
    } else if (frame == 3) {
        harness_recreate_surface(80, 48);
        glViewport(0, 0, 80, 48);
    } else if (frame == 6) {
        harness_recreate_surface(40, 72);
    } else if (frame == 7) {
        glViewport(0, 0, 40, 72);
    }
    glClear(GL_COLOR_BUFFER_BIT);
    show_texture(texture, (struct box){4, 4, 56, 56, 0});
}

const struct scenario context_scenarios[] = {
    {"loader_thread", .draw = loader_thread},
    {"context_moves_between_threads", .draw = context_moves_between_threads},
    {"unshared_contexts", .draw = unshared_contexts},
    {"configless_context", .draw = configless_context},
    {"robust_context", .draw = robust_context},
    {"contexts_made_and_destroyed", .draw = contexts_made_and_destroyed},
    {"creator_context_destroyed", .draw = creator_context_destroyed},
    {"second_surface_as_read_surface", .draw = second_surface_as_read_surface},
    {"surface_recreated", .draw = surface_recreated},
    {0},
};
