/* EGL_KHR_stream_attrib, and EGL_NV_stream_attrib, which the registry lacks. */
#include "streams.h"

const char *stream_listed_name(const char *name) {
    static const char *const pairs[][2] = {
        {"eglCreateStreamAttribNV", "eglCreateStreamAttribKHR"},
        {"eglSetStreamAttribNV", "eglSetStreamAttribKHR"},
        {"eglQueryStreamAttribNV", "eglQueryStreamAttribKHR"},
        {"eglStreamConsumerAcquireAttribNV", "eglStreamConsumerAcquireAttribKHR"},
        {"eglStreamConsumerAcquireAttribEXT", "eglStreamConsumerAcquireAttribKHR"},
        {"eglStreamConsumerReleaseAttribNV", "eglStreamConsumerReleaseAttribKHR"},
    };
    for (int i = 0; name && i < COUNT(pairs); i++)
        if (strcmp(name, pairs[i][0]) == 0)
            return pairs[i][1];
    return name;
}

EGLStreamKHR hook_eglCreateStreamAttribKHR(EGLDisplay display, const EGLAttrib *attributes) {
    EGLint *list = narrow_attributes(attributes);
    EGLStreamKHR stream = hook_eglCreateStreamKHR(display, list);
    free(list);
    return stream;
}

EGLBoolean hook_eglSetStreamAttribKHR(EGLDisplay display, EGLStreamKHR handle, EGLenum name,
                                      EGLAttrib value) {
    return hook_eglStreamAttribKHR(display, handle, name, (EGLint)value);
}

EGLBoolean hook_eglQueryStreamAttribKHR(EGLDisplay display, EGLStreamKHR handle, EGLenum name,
                                        EGLAttrib *value) {
    EGLint narrow = 0;
    if (!hook_eglQueryStreamKHR(display, handle, name, &narrow))
        return EGL_FALSE;
    *value = narrow;
    return EGL_TRUE;
}

EGLBoolean hook_eglStreamConsumerAcquireAttribKHR(EGLDisplay display, EGLStreamKHR handle,
                                                  const EGLAttrib *attributes) {
    (void)attributes;
    return hook_eglStreamConsumerAcquireKHR(display, handle);
}

EGLBoolean hook_eglStreamConsumerReleaseAttribKHR(EGLDisplay display, EGLStreamKHR handle,
                                                  const EGLAttrib *attributes) {
    (void)attributes;
    return hook_eglStreamConsumerReleaseKHR(display, handle);
}
