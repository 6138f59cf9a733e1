/* Paints as the painter does, but slowly, and uses jgfx.h. Settings, besides those in target.h:
 *   count=N     how many frames; without it, until the file "stop" exists
 *   pause=N     milliseconds after each frame
 *   trigger=N   call jgfx_trigger in frame N, and with again=M in frame M, for frames=COUNT
 *   error=N     raise a GL error in frame N; with in=other, in a context that never swaps
 *   ask=N       call glGetError in every frame from N on, and print what it gives
 *   end=mark    end frames with jgfx_frame_end; end=both swaps first
 *   slow=N      sleep for a second in frame N
 *   spin=1      keep a second thread busy */
#include "jgfx.h"
#include "paint.h"
#include "setting.h"
#include "target.h"
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

static void *spin(void *unused) {
    pthread_setname_np(pthread_self(), "spin) 1 (\033");
    printf("spinner %ld\n", syscall(SYS_gettid));
    while (access("stop", F_OK) != 0) {
    }
    return unused;
}

static void raise_error(const struct target *target) {
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    if (setting_is("in", "other"))
        egl.MakeCurrent(
            target->display, EGL_NO_SURFACE, EGL_NO_SURFACE,
            egl.CreateContext(target->display, target->config, EGL_NO_CONTEXT, version));
    gl.Scissor(0, 0, -1, -1);
    if (setting_is("in", "other"))
        target_use(target, target->surface);
}

/* The background comes from a texture made once, so that every file must hold its data. */
static void make_backgrounds(void) {
    GLubyte texels[256][4];
    GLuint texture, framebuffer;
    for (int i = 0; i < 256; i++) {
        texels[i][0] = (GLubyte)i;
        texels[i][1] = 102;
        texels[i][2] = 204;
        texels[i][3] = 255;
    }
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 256, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_READ_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
}

static void act(const struct target *target, int frame) {
    if (frame == setting_number("slow", -1))
        sleep(1);
    if (frame == setting_number("trigger", -1) || frame == setting_number("again", -1))
        jgfx_trigger((unsigned)setting_number("frames", 0));
    if (frame == setting_number("error", -1))
        raise_error(target);
    GLenum error = frame >= setting_number("ask", INT_MAX) ? glGetError() : GL_NO_ERROR;
    if (error)
        printf("error %#x in frame %d\n", error, frame);
}

int main(int argc, char **argv) {
    (void)argc;
    settings_init(argv);
    setvbuf(stdout, NULL, _IOLBF, 0);
    load_api();
    struct target target = target_open();
    bool marks = setting_is("end", "mark") || setting_is("end", "both");
    pthread_t spinner;
    if (!marks)
        make_backgrounds();
    printf("pid %d, present %d\n", (int)getpid(), jgfx_is_present());
    if (setting_is("spin", "1"))
        pthread_create(&spinner, NULL, spin, NULL);
    /* The limit ends a program that a failed test has left behind. */
    for (int frame = 0; frame < setting_number("count", 20000) && access("stop", F_OK) != 0;
         frame++) {
        if (marks)
            paint_background(frame);
        else
            glBlitFramebuffer(frame % 256, 0, frame % 256 + 1, 1, 0, 0, 32, 24, GL_COLOR_BUFFER_BIT,
                              GL_NEAREST);
        act(&target, frame);
        paint_corner();
        if (!setting_is("end", "mark"))
            egl.SwapBuffers(target.display, target.surface);
        if (marks)
            jgfx_frame_end();
        usleep((useconds_t)setting_number("pause", 5) * 1000);
    }
    target_close(&target);
    puts("done");
    return 0;
}
