/* Paints 20 frames beside a second thread. Settings, besides those in target.h:
 *   second=paints   that thread paints and swaps a surface of its own, with numbers from 100
 *   second=locks    it holds XLockDisplay round its GL calls; needs target=window */
#include "paint.h"
#include "setting.h"
#include "target.h"
#include <X11/Xlib.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <time.h>

#define FRAMES 20

static pthread_barrier_t meeting;
static sem_t has_painted;

/* The threads swap together, so that one's frame ends while the other is inside its swap. */
static void paint_and_swap_together(const struct target *target, int first) {
    for (int frame = 0; frame < FRAMES; frame++) {
        paint_background(first + frame);
        paint_corner();
        pthread_barrier_wait(&meeting);
        require(egl.SwapBuffers(target->display, target->surface), "eglSwapBuffers");
    }
}

static void *paint_own_surface(void *unused) {
    struct target target = target_open();
    paint_and_swap_together(&target, 100);
    egl.MakeCurrent(target.display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    return unused;
}

/* The main thread's calls may rightly wait for the display, so this gives up after 0.1 s. */
static bool wait_for_painting(void) {
    struct timespec limit;
    clock_gettime(CLOCK_REALTIME, &limit);
    limit.tv_nsec += 100000000;
    limit.tv_sec += limit.tv_nsec / 1000000000;
    limit.tv_nsec %= 1000000000;
    return sem_timedwait(&has_painted, &limit) == 0;
}

static void *call_with_display_locked(void *main_target) {
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    struct target target = *(const struct target *)main_target;
    target.context = egl.CreateContext(target.display, target.config, target.context, version);
    target_use(&target, EGL_NO_SURFACE);
    for (int frame = 0; frame < FRAMES; frame++) {
        pthread_barrier_wait(&meeting);
        XLockDisplay(target.x11);
        pthread_barrier_wait(&meeting);
        bool was_in_time = wait_for_painting();
        gl.BindBuffer(GL_ARRAY_BUFFER, 1);
        gl.BufferData(GL_ARRAY_BUFFER, sizeof frame, &frame, GL_STREAM_DRAW);
        XUnlockDisplay(target.x11);
        if (!was_in_time)
            sem_wait(&has_painted);
    }
    egl.MakeCurrent(target.display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    return NULL;
}

/* Each frame's first call comes between the other thread's XLockDisplay and its GL calls. */
static void paint_with_display_locked(const struct target *target) {
    for (int frame = 0; frame < FRAMES; frame++) {
        /* This gives Xlib the connection, which EGL then needs the display's lock to take back. */
        XSync(target->x11, False);
        pthread_barrier_wait(&meeting);
        pthread_barrier_wait(&meeting);
        paint_background(frame);
        paint_corner();
        sem_post(&has_painted);
        require(egl.SwapBuffers(target->display, target->surface), "eglSwapBuffers");
    }
}

int main(int argc, char **argv) {
    (void)argc;
    settings_init(argv);
    XInitThreads();
    load_api();
    pthread_barrier_init(&meeting, NULL, 2);
    sem_init(&has_painted, 0, 0);
    struct target target = target_open();
    bool locks = setting_is("second", "locks");
    require(target.x11 || !locks, "finding a display to lock");
    pthread_t thread;
    require(!pthread_create(&thread, NULL, locks ? call_with_display_locked : paint_own_surface,
                            &target),
            "pthread_create");
    if (locks)
        paint_with_display_locked(&target);
    else
        paint_and_swap_together(&target, 0);
    pthread_join(thread, NULL);
    target_close(&target);
    printf("painted %d\n", FRAMES);
    return 0;
}
