/* Each frame paints one more column red, and leaves the rest of the window as it finds it.
 * Settings, beside those of target.h: count=N     frames habit=NAME  after each swap: "release" the
 * context and take it again; make it current "again"; or use buffer "names" that GL never gave out
 *   end=NAME    "crash", or "exit" without closing the display */
#include "../programs/paint.h"
#include "../programs/setting.h"
#include "../programs/target.h"
#include <stdlib.h>

static void use_names(void) {
    for (GLuint name = 1; name < 64; name++) {
        GLint size = -1;
        glBindBuffer(GL_ARRAY_BUFFER, name);
        glGetBufferParameteriv(GL_ARRAY_BUFFER, GL_BUFFER_SIZE, &size);
        require(size == 0, "making a buffer");
        glDeleteBuffers(1, &name);
    }
}

int main(int argc, char **argv) {
    (void)argc;
    settings_init(argv);
    load_api();
    struct target target = target_open();
    glClearColor(0, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    for (int frame = 0; frame < setting_number("count", WIDTH); frame++) {
        glEnable(GL_SCISSOR_TEST);
        glScissor(frame % WIDTH, 0, 1, HEIGHT);
        glClearColor(1, 0, 0, 1);
        glClear(GL_COLOR_BUFFER_BIT);
        eglSwapBuffers(target.display, target.surface);
        if (setting_is("habit", "release"))
            eglMakeCurrent(target.display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        if (setting_is("habit", "release") || setting_is("habit", "again"))
            target_use(&target, target.surface);
        if (setting_is("habit", "names"))
            use_names();
        require(!glGetError(), "a frame");
    }
    if (setting_is("end", "crash"))
        abort();
    if (!setting_is("end", "exit"))
        target_close(&target);
    return 0;
}
