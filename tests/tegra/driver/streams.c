/* The EGLStream object, as a mailbox or a FIFO, and its producers. */
#include "streams.h"

static struct stream streams[32];

struct stream *stream_find(EGLStreamKHR handle) {
    for (int i = 0; i < COUNT(streams); i++)
        if (handle == &streams[i] && streams[i].display)
            return &streams[i];
    return NULL;
}

static EGLint *setting(struct stream *stream, EGLenum name) {
    switch (name) {
    case EGL_STREAM_STATE_KHR:
        return &stream->state;
    case EGL_STREAM_FIFO_LENGTH_KHR:
        return &stream->fifo_length;
    case EGL_CONSUMER_LATENCY_USEC_KHR:
        return &stream->latency;
    case EGL_CONSUMER_ACQUIRE_TIMEOUT_USEC_KHR:
        return &stream->acquire_timeout;
    case EGL_CONSUMER_AUTO_ACQUIRE_EXT:
        return &stream->auto_acquire;
    default:
        return NULL;
    }
}

EGLStreamKHR hook_eglCreateStreamKHR(EGLDisplay display, const EGLint *attributes) {
    struct stream made = {
        .display = display, .state = EGL_STREAM_STATE_CREATED_KHR, .auto_acquire = EGL_DONT_CARE};
    if (!mesa.eglQueryString(display, EGL_VENDOR))
        return EGL_NO_STREAM_KHR;
    for (; attributes && *attributes != EGL_NONE; attributes += 2) {
        EGLint *value = setting(&made, attributes[0]);
        if (!value || value == &made.state) {
            egl_result(value ? EGL_BAD_ACCESS : EGL_BAD_ATTRIBUTE);
            return EGL_NO_STREAM_KHR;
        }
        *value = attributes[1];
    }
    for (int i = 0; i < COUNT(streams); i++) {
        if (!streams[i].display) {
            streams[i] = made;
            return &streams[i];
        }
    }
    egl_result(EGL_BAD_ALLOC);
    return EGL_NO_STREAM_KHR;
}

void stream_latch(struct stream *stream) {
    if (!stream->waiting)
        return;
    free(stream->latched);
    stream->latched = stream->waiting;
    stream->waiting = stream->waiting->next;
    stream->consumed = stream->fifo_length ? stream->consumed + 1 : stream->produced;
    if (!stream->waiting)
        stream->state = EGL_STREAM_STATE_OLD_FRAME_AVAILABLE_KHR;
}

EGLBoolean hook_eglDestroyStreamKHR(EGLDisplay display, EGLStreamKHR handle) {
    struct stream *stream = stream_find(handle);
    if (!stream || stream->display != display)
        return egl_result(EGL_BAD_STREAM_KHR);
    while (stream->waiting)
        stream_latch(stream);
    free(stream->latched);
    *stream = (struct stream){0};
    return egl_result(EGL_SUCCESS);
}

EGLBoolean hook_eglStreamAttribKHR(EGLDisplay display, EGLStreamKHR handle, EGLenum name,
                                   EGLint value) {
    struct stream *stream = stream_find(handle);
    if (!stream || stream->display != display)
        return egl_result(EGL_BAD_STREAM_KHR);
    if (!setting(stream, name))
        return egl_result(EGL_BAD_ATTRIBUTE);
    if (name == EGL_STREAM_STATE_KHR || name == EGL_STREAM_FIFO_LENGTH_KHR)
        return egl_result(EGL_BAD_ACCESS);
    *setting(stream, name) = value;
    return egl_result(EGL_SUCCESS);
}

EGLBoolean hook_eglQueryStreamKHR(EGLDisplay display, EGLStreamKHR handle, EGLenum name,
                                  EGLint *value) {
    struct stream *stream = stream_find(handle);
    if (!stream || stream->display != display)
        return egl_result(EGL_BAD_STREAM_KHR);
    if (!setting(stream, name))
        return egl_result(EGL_BAD_ATTRIBUTE);
    *value = *setting(stream, name);
    return egl_result(EGL_SUCCESS);
}

EGLBoolean hook_eglQueryStreamu64KHR(EGLDisplay display, EGLStreamKHR handle, EGLenum name,
                                     EGLuint64KHR *value) {
    const struct stream *stream = stream_find(handle);
    if (!stream || stream->display != display)
        return egl_result(EGL_BAD_STREAM_KHR);
    if (name != EGL_PRODUCER_FRAME_KHR && name != EGL_CONSUMER_FRAME_KHR)
        return egl_result(EGL_BAD_ATTRIBUTE);
    *value = name == EGL_PRODUCER_FRAME_KHR ? stream->produced : stream->consumed;
    return egl_result(EGL_SUCCESS);
}

static bool takes_frames(const struct stream *stream) {
    return stream && stream->display && stream->state != EGL_STREAM_STATE_CREATED_KHR &&
           stream->state != EGL_STREAM_STATE_DISCONNECTED_KHR;
}

bool stream_present(EGLStreamKHR handle, int width, int height, const uint8_t *rgba) {
    struct stream *stream = stream_find(handle);
    while (takes_frames(stream) && stream->fifo_length > 0 &&
           stream->produced - stream->consumed >= (EGLuint64KHR)stream->fifo_length)
        driver_yield();
    if (!takes_frames(stream))
        return false;
    if (!stream->fifo_length) {
        free(stream->waiting);
        stream->waiting = NULL;
    }
    struct frame **end = &stream->waiting;
    while (*end)
        end = &(*end)->next;
    size_t size = (size_t)width * height * 4;
    *end = allocate(sizeof **end + size);
    **end = (struct frame){.width = width, .height = height};
    memcpy((*end)->rgba, rgba, size);
    stream->produced++;
    stream->state = EGL_STREAM_STATE_NEW_FRAME_AVAILABLE_KHR;
    if (!stream->group && stream->auto_acquire)
        stream_latch(stream);
    return true;
}

void stream_disconnect(EGLStreamKHR handle) {
    struct stream *stream = stream_find(handle);
    if (stream)
        stream->state = EGL_STREAM_STATE_DISCONNECTED_KHR;
}

EGLSurface hook_eglCreateStreamProducerSurfaceKHR(EGLDisplay display, EGLConfig config,
                                                  EGLStreamKHR handle, const EGLint *attributes) {
    struct stream *stream = stream_find(handle);
    struct native_window size = {attribute(attributes, EGL_WIDTH, 0),
                                 attribute(attributes, EGL_HEIGHT, 0), 2};
    EGLSurface surface = EGL_NO_SURFACE;
    if (!stream)
        egl_result(EGL_BAD_STREAM_KHR);
    else if (stream->state != EGL_STREAM_STATE_CONNECTING_KHR)
        egl_result(EGL_BAD_STATE_KHR);
    else if (size.width < 1 || size.height < 1)
        egl_result(EGL_BAD_PARAMETER);
    else if ((surface = window_create(display, config, &size, handle)))
        stream->state = EGL_STREAM_STATE_EMPTY_KHR;
    return surface;
}
