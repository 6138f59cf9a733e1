/* A GBM window in which frame N changes tile N % 4, and repaints only what its buffer has missed.
 */
#include "programs.h"

static void repaint(int frame) {
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE,
                    picture_rgba(frame));
    draw_tile(frame % 4);
}

static void tile_rectangle(int frame, EGLint rectangle[4]) {
    rectangle[0] = frame % 2 * WIDTH;
    rectangle[1] = frame % 4 < 2 ? HEIGHT : 0;
    rectangle[2] = WIDTH;
    rectangle[3] = HEIGHT;
}

static void run(int buffers, bool updates_partially) {
    static char device;
    struct native_window window = {WINDOW_WIDTH, WINDOW_HEIGHT, buffers};
    harness_stand_in();
    harness_open_display(PROC(eglGetPlatformDisplayEXT)(EGL_PLATFORM_GBM_KHR, &device, NULL),
                         EGL_WINDOW_BIT);
    harness_start(
        PROC(eglCreatePlatformWindowSurfaceEXT)(harness.display, harness.config, &window, NULL), 2);
    make_texture_program(GL_TEXTURE_2D);
    make_rgba_texture();
    while (harness_next_frame()) {
        EGLint age, rectangles[4][4];
        require(eglQuerySurface(harness.display, harness.surface, EGL_BUFFER_AGE_EXT, &age));
        require(age == (harness.frame < buffers ? 0 : buffers));
        for (int i = 0; i < COUNT(rectangles); i++)
            tile_rectangle(harness.frame + 4 - i, rectangles[i]);
        if (updates_partially)
            require(
                PROC(eglSetDamageRegionKHR)(harness.display, harness.surface, *rectangles, age));
        if (!age)
            clear_window();
        for (int frame = age ? harness.frame - age + 1 : 0; frame <= harness.frame; frame++)
            repaint(frame);
        harness_finish_frame();
        __typeof__(eglSwapBuffersWithDamageKHR) *swap = harness_load(
            updates_partially ? "eglSwapBuffersWithDamageKHR" : "eglSwapBuffersWithDamageEXT");
        require(swap(harness.display, harness.surface, *rectangles, 1));
    }
}

void run_gbm_double(void) {
    run(2, false);
}

void run_gbm_triple(void) {
    run(3, true);
}
