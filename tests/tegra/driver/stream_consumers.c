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
    stream->textures[0] = texture;
    return egl_result(EGL_SUCCESS);
}

EGLBoolean hook_eglStreamConsumerGLTextureExternalKHR(EGLDisplay display, EGLStreamKHR handle) {
    GLuint texture = gl_integer(GL_TEXTURE_BINDING_EXTERNAL_OES);
    return texture ? connect_consumer(display, handle, group_current(), texture)
                   : egl_result(EGL_BAD_ACCESS);
}

static GLuint texture_on(EGLint unit) {
    GLenum active = gl_integer(GL_ACTIVE_TEXTURE);
    mesa.glActiveTexture(GL_TEXTURE0 + unit);
    GLuint texture = gl_integer(GL_TEXTURE_BINDING_EXTERNAL_OES);
    mesa.glActiveTexture(active);
    return texture;
}

static EGLBoolean connect_planes(EGLDisplay display, EGLStreamKHR handle, const EGLint *list) {
    int planes = attribute(list, EGL_YUV_NUMBER_OF_PLANES_EXT, 2);
    GLuint textures[3] = {0};
    if (planes != 2 && planes != 3)
        return egl_result(EGL_BAD_MATCH);
    for (int i = 0; i < planes; i++) {
        EGLint unit = attribute(list, EGL_YUV_PLANE0_TEXTURE_UNIT_NV + i, EGL_NONE);
        if (unit != EGL_NONE && !(textures[i] = texture_on(unit)))
            return egl_result(EGL_BAD_ACCESS);
    }
    if (!connect_consumer(display, handle, group_current(), 0))
        return EGL_FALSE;
    stream_find(handle)->planes = planes;
    memcpy(stream_find(handle)->textures, textures, sizeof textures);
    return EGL_TRUE;
}

EGLBoolean hook_eglStreamConsumerGLTextureExternalAttribsNV(EGLDisplay display, EGLStreamKHR handle,
                                                            const EGLAttrib *attributes) {
    EGLint *list = narrow_attributes(attributes);
    EGLBoolean result = attribute(list, EGL_COLOR_BUFFER_TYPE, EGL_RGB_BUFFER) == EGL_RGB_BUFFER
                            ? hook_eglStreamConsumerGLTextureExternalKHR(display, handle)
                            : connect_planes(display, handle, list);
    free(list);
    return result;
}

/* In the program's context, which would not notice new storage given in another. */
static void show_in_texture(EGLDisplay display, GLuint texture, struct gl_object storage,
                            const uint8_t *texels) {
    storage.group = group_of_driver(display);
    EGLImage image = object_create_image(&storage);
    object_write(&storage, texels);
    GLuint bound = gl_integer(GL_TEXTURE_BINDING_EXTERNAL_OES);
    mesa.glBindTexture(GL_TEXTURE_EXTERNAL_OES, texture);
    mesa.glEGLImageTargetTexture2DOES(GL_TEXTURE_EXTERNAL_OES, image);
    mesa.glBindTexture(GL_TEXTURE_EXTERNAL_OES, bound);
    mesa.eglDestroyImage(display, image);
    object_delete_texture(&storage);
}

/* For planes, a frame's channels stand for Y, U and V, the last two at half the size. */
static void show_frame(const struct stream *stream, int width, int height, const uint8_t *rgba) {
    for (int plane = 0; plane < COUNT(stream->textures); plane++) {
        int step = plane ? 2 : 1;
        struct gl_object shape = {.width = (width + step - 1) / step,
                                  .height = (height + step - 1) / step,
                                  .channels = !stream->planes       ? 4
                                              : stream->planes == 2 ? step
                                                                    : 1};
        if (!stream->textures[plane])
            continue;
        uint8_t *texels = allocate((size_t)width * height * 4), *at = texels;
        for (size_t y = 0; y < (size_t)height; y += step)
            for (size_t x = 0; x < (size_t)width; x += step, at += shape.channels)
                memcpy(at, rgba + (y * width + x) * 4 + plane, shape.channels);
        show_in_texture(stream->display, stream->textures[plane], shape, texels);
        free(texels);
    }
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
        show_frame(stream, stream->latched->width, stream->latched->height, stream->latched->rgba);
    return egl_result(EGL_SUCCESS);
}

/* The texture then samples as an incomplete one does. */
EGLBoolean hook_eglStreamConsumerReleaseKHR(EGLDisplay display, EGLStreamKHR handle) {
    const struct stream *stream = stream_find(handle);
    EGLint error = check_consumer(stream, display);
    if (error == EGL_SUCCESS && stream->group)
        show_frame(stream, 1, 1, (const uint8_t[]){0, 0, 0, 255});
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
