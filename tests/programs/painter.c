/* Paints numbered frames. Settings, besides those in target.h:
 *   count=N first=N   how many frames, and the number that the first one shows
 *   end=KIND          what ends a frame: swap, finish, flush, readpixels, damageKHR, damageEXT,
 * none at=N do=ACTION    what to do in the middle of frame N; see action.c noise=N           upload
 * N bytes in each frame surfaces=2        also swap a second, smaller surface after each frame
 *   status=N          the exit status */
#include "action.h"
#include "paint.h"
#include "setting.h"
#include "target.h"
#include <stdio.h>
#include <sys/resource.h>

static void swap_with_damage(const struct target *target, const char *name) {
    const EGLint box[] = {1, 2, 3, 4};
    PFNEGLSWAPBUFFERSWITHDAMAGEKHRPROC swap =
        (PFNEGLSWAPBUFFERSWITHDAMAGEKHRPROC)egl.GetProcAddress(name);
    require(swap && swap(target->display, target->surface, box, 1), name);
}

static void end_frame(const struct target *target) {
    GLubyte pixel[4];
    if (setting_is("end", "finish")) {
        gl.Finish();
    } else if (setting_is("end", "flush")) {
        gl.Flush();
    } else if (setting_is("end", "readpixels")) {
        gl.ReadPixels(WIDTH - 1, HEIGHT - 1, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
        printf("read %d %d %d\n", pixel[0], pixel[1], pixel[2]);
    } else if (setting_is("end", "damageKHR")) {
        swap_with_damage(target, "eglSwapBuffersWithDamageKHR");
    } else if (setting_is("end", "damageEXT")) {
        swap_with_damage(target, "eglSwapBuffersWithDamageEXT");
    } else if (!setting_is("end", "none")) {
        require(egl.SwapBuffers(target->display, target->surface), "eglSwapBuffers");
    }
}

static void paint_second_surface(const struct target *target, EGLSurface second, int frame) {
    target_use(target, second);
    paint_background(frame + 100);
    paint_corner();
    egl.SwapBuffers(target->display, second);
    target_use(target, target->surface);
}

int main(int argc, char **argv) {
    (void)argc;
    settings_init(argv);
    setvbuf(stdout, NULL, _IOLBF, 0);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    load_api();
    struct target target = target_open();
    EGLSurface second = setting_is("surfaces", "2") ? target_add_pbuffer(&target, 16, 12) : NULL;
    int count = setting_number("count", 10);
    for (int frame = 0; frame < count; frame++) {
        paint_background(frame + setting_number("first", 0));
        if (frame == setting_number("at", -1))
            action_run();
        if (setting_number("noise", 0))
            action_upload_noise(setting_number("noise", 0));
        for (int call = 0, busy = setting_number("busy", 0); call < busy; call++)
            gl.Scissor(call, 0, 1, 1);
        paint_corner();
        end_frame(&target);
        if (second)
            paint_second_surface(&target, second, frame);
    }
    target_close(&target);
    printf("painted %d\n", count);
    return setting_number("status", 0);
}
