/* EGLImages, with EXT_image_dma_buf_import. A handle is the first free slot, so it soon recurs. */
#include "driver.h"

enum {
    MAX_SIDE = 16384
};

static struct image {
    EGLDisplay display;
    EGLImage mesa;         /* NULL in a free slot */
    struct mirror *mirror; /* NULL unless it is a dma-buf's */
} images[256];

static struct image *find(EGLImage handle) {
    for (int i = 0; i < COUNT(images); i++)
        if (handle == &images[i] && images[i].mesa)
            return &images[i];
    return NULL;
}

static struct image *free_slot(void) {
    for (int i = 0; i < COUNT(images); i++)
        if (!images[i].mesa)
            return &images[i];
    return NULL;
}

EGLImage image_import(EGLDisplay display, int fd, const struct image_layout *layout) {
    struct image *image = free_slot();
    if (!image || !display)
        return EGL_NO_IMAGE;
    struct gl_object texture = {.group = group_of_driver(display),
                                .width = layout->width,
                                .height = layout->height,
                                .channels = layout_channels(layout)};
    *image = (struct image){.display = display, .mesa = object_create_image(&texture)};
    image->mirror = mirror_create(fd, layout, &texture);
    if (!image->mirror) {
        image_destroy(image);
        object_delete_texture(&texture);
        return EGL_NO_IMAGE;
    }
    image->mirror->owns_texture = true;
    return image;
}

bool image_destroy(EGLImage handle) {
    struct image *image = find(handle);
    if (!image)
        return false;
    mesa.eglDestroyImage(image->display, image->mesa);
    mirror_release(image->mirror);
    *image = (struct image){0};
    return true;
}

uint8_t *image_memory(EGLImage handle, struct image_layout *layout) {
    const struct image *image = find(handle);
    if (!image || !image->mirror)
        return NULL;
    *layout = image->mirror->layout;
    return image->mirror->memory;
}

/* Both planes of NV12 must lie in the first plane's file. */
static EGLImage import_dma_buf(EGLDisplay display, const EGLint *list) {
    int fd = attribute(list, EGL_DMA_BUF_PLANE0_FD_EXT, -1);
    int offsets[] = {attribute(list, EGL_DMA_BUF_PLANE0_OFFSET_EXT, -1),
                     attribute(list, EGL_DMA_BUF_PLANE1_OFFSET_EXT, -1)};
    int pitches[] = {attribute(list, EGL_DMA_BUF_PLANE0_PITCH_EXT, 0),
                     attribute(list, EGL_DMA_BUF_PLANE1_PITCH_EXT, 0)};
    struct image_layout layout = {.fourcc = attribute(list, EGL_LINUX_DRM_FOURCC_EXT, 0),
                                  .width = attribute(list, EGL_WIDTH, 0),
                                  .height = attribute(list, EGL_HEIGHT, 0)};
    bool is_complete = fd >= 0 && layout.fourcc && layout.width > 0 && layout.height > 0 &&
                       layout.width <= MAX_SIDE && layout.height <= MAX_SIDE;
    for (int plane = 0; plane < (layout.fourcc == FORMAT_NV12 ? 2 : 1); plane++) {
        is_complete &= offsets[plane] >= 0 && pitches[plane] > 0;
        layout.offset[plane] = offsets[plane];
        layout.pitch[plane] = pitches[plane];
    }
    if (!is_complete || !layout_channels(&layout)) {
        egl_result(is_complete ? EGL_BAD_MATCH : EGL_BAD_PARAMETER);
        return EGL_NO_IMAGE;
    }
    EGLImage image = image_import(display, fd, &layout);
    egl_result(image ? EGL_SUCCESS : EGL_BAD_ACCESS);
    return image;
}

EGLImage hook_eglCreateImageKHR(EGLDisplay display, EGLContext context, EGLenum target,
                                EGLClientBuffer buffer, const EGLint *attributes) {
    struct image *image = free_slot();
    if (!image || (target == EGL_LINUX_DMA_BUF_EXT && (context || buffer))) {
        egl_result(image ? EGL_BAD_PARAMETER : EGL_BAD_ALLOC);
        return EGL_NO_IMAGE;
    }
    if (target == EGL_LINUX_DMA_BUF_EXT)
        return mesa.eglQueryString(display, EGL_VENDOR) ? import_dma_buf(display, attributes)
                                                        : NULL;
    if (context)
        buffer = (EGLClientBuffer)(uintptr_t)scramble((uintptr_t)buffer);
    image->display = display;
    image->mesa = mesa.eglCreateImageKHR(display, context, target, buffer, attributes);
    return image->mesa ? image : EGL_NO_IMAGE;
}

EGLImage hook_eglCreateImage(EGLDisplay display, EGLContext context, EGLenum target,
                             EGLClientBuffer buffer, const EGLAttrib *attributes) {
    EGLint *narrow = narrow_attributes(attributes);
    EGLImage image = hook_eglCreateImageKHR(display, context, target, buffer, narrow);
    free(narrow);
    return image;
}

EGLBoolean hook_eglDestroyImage(EGLDisplay display, EGLImage image) {
    (void)display;
    return egl_result(image_destroy(image) ? EGL_SUCCESS : EGL_BAD_PARAMETER);
}

EGLBoolean hook_eglDestroyImageKHR(EGLDisplay display, EGLImage image) {
    return hook_eglDestroyImage(display, image);
}

/* Mesa's image for the object bound to `target`, or NULL after raising an error. */
static EGLImage adopt(GLenum target, EGLImage handle) {
    const struct image *image = find(handle);
    bool is_external = target == GL_TEXTURE_EXTERNAL_OES;
    if (!image || (image->mirror && image->mirror->layout.fourcc == FORMAT_NV12 && !is_external)) {
        gl_raise(image ? GL_INVALID_OPERATION : GL_INVALID_VALUE);
        return NULL;
    }
    if (image->mirror && !is_external)
        image->mirror->gl_may_write = true;
    if (target == GL_RENDERBUFFER)
        mirror_attach(NOTE_RENDERBUFFER_MIRROR, gl_integer(GL_RENDERBUFFER_BINDING), image->mirror);
    else if (is_external || target == GL_TEXTURE_2D)
        mirror_attach(
            NOTE_TEXTURE_MIRROR,
            gl_integer(is_external ? GL_TEXTURE_BINDING_EXTERNAL_OES : GL_TEXTURE_BINDING_2D),
            image->mirror);
    return image->mesa;
}

void hook_glEGLImageTargetTexture2DOES(GLenum target, GLeglImageOES handle) {
    EGLImage image = adopt(target, handle);
    if (image)
        mesa.glEGLImageTargetTexture2DOES(target, image);
}

void hook_glEGLImageTargetTexStorageEXT(GLenum target, GLeglImageOES handle, const GLint *list) {
    EGLImage image = adopt(target, handle);
    if (image)
        mesa.glEGLImageTargetTexStorageEXT(target, image, list);
}

void hook_glEGLImageTargetRenderbufferStorageOES(GLenum target, GLeglImageOES handle) {
    EGLImage image = adopt(target, handle);
    if (image)
        mesa.glEGLImageTargetRenderbufferStorageOES(target, image);
}
