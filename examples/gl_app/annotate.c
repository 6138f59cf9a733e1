#include "annotate.h"

#include <EGL/egl.h>
#include <string.h>

static PFNGLPUSHDEBUGGROUPKHRPROC push_group;
static PFNGLPOPDEBUGGROUPKHRPROC pop_group;
static PFNGLOBJECTLABELKHRPROC object_label;

void annotate_init(void) {
    if (!strstr((const char *)glGetString(GL_EXTENSIONS), "GL_KHR_debug")) {
        return;
    }
    push_group = (PFNGLPUSHDEBUGGROUPKHRPROC)eglGetProcAddress("glPushDebugGroupKHR");
    pop_group = (PFNGLPOPDEBUGGROUPKHRPROC)eglGetProcAddress("glPopDebugGroupKHR");
    object_label = (PFNGLOBJECTLABELKHRPROC)eglGetProcAddress("glObjectLabelKHR");
}

void annotate_push(const char *group) {
    if (push_group) {
        push_group(GL_DEBUG_SOURCE_APPLICATION_KHR, 0, -1, group);
    }
}

void annotate_pop(void) {
    if (pop_group) {
        pop_group();
    }
}

void annotate_label(GLenum kind, GLuint object, const char *label) {
    if (object_label) {
        object_label(kind, object, -1, label);
    }
}
