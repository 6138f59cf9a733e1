/* Prints, in each of three frames, the extensions as every query gives them, and which of the
 * functions that its arguments name can be looked up. */
#include "api.h"
#include "setting.h"
#include "target.h"
#include <stdio.h>

int main(int argc, char **argv) {
    settings_init(argv);
    load_api();
    struct target target = target_open();
    for (int frame = 0; frame < 3; frame++) {
        GLint count = 0;
        GLint64 long_count = 0;
        GLfloat float_count = 0;
        glGetIntegerv(GL_NUM_EXTENSIONS, &count);
        glGetInteger64v(GL_NUM_EXTENSIONS, &long_count);
        glGetFloatv(GL_NUM_EXTENSIONS, &float_count);
        require(long_count == count && float_count == (GLfloat)count, "counting");
        printf("%s\n", glGetString(GL_EXTENSIONS));
        for (GLint i = 0; i < count; i++)
            printf("%s ", glGetStringi(GL_EXTENSIONS, (GLuint)i));
        require(!glGetError() && !glGetStringi(GL_EXTENSIONS, (GLuint)count) &&
                    glGetError() == GL_INVALID_VALUE,
                "asking past the end");
        printf("\n");
        for (int i = 1; i < argc; i++)
            printf("%s ", eglGetProcAddress(argv[i]) ? argv[i] : "-");
        printf("\n");
        eglSwapBuffers(target.display, target.surface);
        target_use(&target, target.surface);
    }
    return 0;
}
