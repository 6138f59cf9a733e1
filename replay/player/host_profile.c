#include "replay/player/host_profile.h"
#include <string.h>

int host_profile_version(const struct host *host, enum gl_profile profile,
                         struct bytes *extensions) {
    EGLContext context =
        host_create_context_for(host, EGL_NO_CONTEXT, &(struct surface_format){8, 8, 8, .alpha = 8},
                                (struct context_kind){.profile = profile});
    int version = 0;
    if (context && host_make_current(host, EGL_NO_SURFACE, EGL_NO_SURFACE, context) &&
        gl_context_kind().profile == profile) {
        version = gl_context_kind().version;
        bytes_append(extensions, " ", 1);
        bytes_append(extensions, gl_extensions(), strlen(gl_extensions()));
    }
    host_make_current(host, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    if (context)
        eglDestroyContext(host->display, context);
    return version;
}
