/* External textures and one output layer as the consumers of an EGLStream. */
#include "streams.h"

static char output_layer;

static EGLBoolean connect_consumer(EGLDisplay display, EGLStreamKHR handle, struct group *group,
                                   GLuint texture) {
    struct stream *stream = stream_find(handle);
    if (!stream || stream->display != display)
        return egl_result(EGL_BAD_STREAM_KHR);
    if (stream->state != EGL_STREAM_STATE_CREATED_KHR)
        return egl_result(EGL_BAD_STATE_KHR);
    stream->state = EGL_STREAM_STATE_CONNECTING_KHR;
    stream->group = group;
    stream->texture = texture;
    return egl_result(EGL_SUCCESS);
}

EGLBoolean hook_eglStreamConsumerGLTextureExternalKHR(EGLDisplay display, EGLStreamKHR handle) {
    GLuint texture = gl_integer(GL_TEXTURE_BINDING_EXTERNAL_OES);
    return texture ? connect_consumer(display, handle, group_current(), texture)
                   : egl_result(EGL_BAD_ACCESS);
}

/* Frames are RGB, so a texture for each YUV plane is refused. */
EGLBoolean hook_eglStreamConsumerGLTextureExternalAttribsNV(EGLDisplay display, EGLStreamKHR handle,
                                                            const EGLAttrib *attributes) {
    EGLint *list = narrow_attributes(attributes);
    bool is_rgb = attribute(list, EGL_COLOR_BUFFER_TYPE, EGL_RGB_BUFFER) == EGL_RGB_BUFFER;
    free(list);
    return is_rgb ? hook_eglStreamConsumerGLTextureExternalKHR(display, handle)
                  : egl_result(EGL_BAD_MATCH);
}

/* In the program's context, which would not notice new storage given in another. */
static void show_in_texture(const struct stream *stream, int width, int height,
                            const uint8_t *rgba) {
    struct gl_object storage = {
        .group = group_of_driver(stream->display), .width = width, .height = height, .channels = 4};
    EGLImage image = object_create_image(&storage);
    object_write(&storage, rgba);
    GLuint bound = gl_integer(GL_TEXTURE_BINDING_EXTERNAL_OES);
    mesa.glBindTexture(GL_TEXTURE_EXTERNAL_OES, stream->texture);
    mesa.glEGLImageTargetTexture2DOES(GL_TEXTURE_EXTERNAL_OES, image);
    mesa.glBindTexture(GL_TEXTURE_EXTERNAL_OES, bound);
    mesa.eglDestroyImage(stream->display, image);
    object_delete_texture(&storage);
}

static EGLint check_consumer(const struct stream *stream, EGLDisplay display) {
    if (!stream || stream->display != display)
        return EGL_BAD_STREAM_KHR;
    if (stream->group && stream->group != group_current())
        return EGL_BAD_ACCESS;
    if (stream->state != EGL_STREAM_STATE_NEW_FRAME_AVAILABLE_KHR &&
        stream->state != EGL_STREAM_STATE_OLD_FRAME_AVAILABLE_KHR)
        return EGL_BAD_STATE_KHR;
    return EGL_SUCCESS;
}

static bool awaits_frame(const struct stream *stream) {
    return stream && (stream->state == EGL_STREAM_STATE_EMPTY_KHR ||
                      stream->state == EGL_STREAM_STATE_OLD_FRAME_AVAILABLE_KHR);
}

/* With no new frame in time, the old one is latched again. */
EGLBoolean hook_eglStreamConsumerAcquireKHR(EGLDisplay display, EGLStreamKHR handle) {
    struct stream *stream = stream_find(handle);
    for (long waited = 0;
         awaits_frame(stream) && (stream->acquire_timeout < 0 || waited < stream->acquire_timeout);)
        waited += driver_yield();
    EGLint error = check_consumer(stream, display);
    if (error != EGL_SUCCESS)
        return egl_result(error);
    stream_latch(stream);
    if (stream->group)
        show_in_texture(stream, stream->latched->width, stream->latched->height,
                        stream->latched->rgba);
    return egl_result(EGL_SUCCESS);
}

EGLBoolean hook_eglStreamConsumerAcquireAttribKHR(EGLDisplay display, EGLStreamKHR handle,
                                                  const EGLAttrib *attributes) {
    (void)attributes;
    return hook_eglStreamConsumerAcquireKHR(display, handle);
}

EGLBoolean stream_acquire_with_attributes(EGLDisplay display, EGLStreamKHR handle,
                                          const EGLAttrib *attributes) {
    driver_lock();
    EGLBoolean result = hook_eglStreamConsumerAcquireAttribKHR(display, handle, attributes);
    driver_unlock();
    return result;
}

/* The texture then samples as an incomplete one does. */
EGLBoolean hook_eglStreamConsumerReleaseKHR(EGLDisplay display, EGLStreamKHR handle) {
    const struct stream *stream = stream_find(handle);
    EGLint error = check_consumer(stream, display);
    if (error == EGL_SUCCESS && stream->group)
        show_in_texture(stream, 1, 1, (const uint8_t[]){0, 0, 0, 255});
    return egl_result(error);
}

EGLBoolean hook_eglGetOutputLayersEXT(EGLDisplay display, const EGLAttrib *attributes,
                                      EGLOutputLayerEXT *layers, EGLint capacity, EGLint *count) {
    (void)attributes;
    if (!mesa.eglQueryString(display, EGL_VENDOR))
        return EGL_FALSE;
    *count = !layers || capacity > 0;
    if (layers && capacity > 0)
        *layers = &output_layer;
    return egl_result(EGL_SUCCESS);
}

EGLBoolean hook_eglStreamConsumerOutputEXT(EGLDisplay display, EGLStreamKHR handle,
                                           EGLOutputLayerEXT layer) {
    return layer == &output_layer ? connect_consumer(display, handle, NULL, 0)
                                  : egl_result(EGL_BAD_OUTPUT_LAYER_EXT);
}
