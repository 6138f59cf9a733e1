/* Marks the objects that EGL, GLX and EXT_memory_object connect to something outside GL. */
#include "core/gl/bindings.h"
#include "interposer/common/routes.h"
#include "interposer/common/loader.h"
#include "interposer/track/outside_sources.h"
#include "interposer/common/quiet.h"
#include "interposer/common/session.h"

static struct map images; /* by handle, owned: struct outside_source */

/* Each context has its own default textures. */
static uint64_t key_of(const struct context *context, enum object_kind kind, GLuint name) {
    return object_key(kind, name ? name : (uint64_t)context->id << 32);
}

struct outside_object *outside_find(enum object_kind kind, GLuint name) {
    const struct context *context = this_thread.context;
    return map_get_pointer(&context->group->outside, key_of(context, kind, name));
}

struct outside_object *outside_mark(struct context *context, enum object_kind kind, GLuint name,
                                    struct outside_source source, bool has_new_storage) {
    struct share_group *group = context->group;
    uint64_t key = key_of(context, kind, name);
    if (!map_get(&group->outside, key))
        tracker_put_owned(&group->outside, key, tracker_allocate(sizeof(struct outside_object)));
    struct outside_object *object = map_get_pointer(&group->outside, key);
    if (object)
        *object = (struct outside_object){source, .version = tracker_new_id(),
                                          .is_registered = object->is_registered};
    bool is_saved = name ? map_get(&group->saved, key) : context->saved_epoch == session.epoch;
    if (has_new_storage && session.is_recording && is_saved)
        tracker_put(&group->new_storage, object_key(kind, name), true);
    return object;
}

struct outside_object *outside_watch(enum object_kind kind, GLuint name) {
    struct outside_object *object = outside_find(kind, name);
    return object
               ? object
               : outside_mark(this_thread.context, kind, name, (struct outside_source){0}, false);
}

void outside_forget(enum object_kind kind, GLuint name) {
    if (name && outside_find(kind, name))
        tracker_put_owned(&this_thread.context->group->outside, object_key(kind, name), NULL);
}

static void mark_bound(GLenum bound, struct outside_source source) {
    const struct texture_target *target = texture_target_find(bound);
    if (!this_thread.context)
        return;
    enum object_kind kind = target                     ? OBJECT_TEXTURE
                            : bound == GL_RENDERBUFFER ? OBJECT_RENDERBUFFER
                                                       : OBJECT_BUFFER;
    GLenum binding = target                     ? target->binding
                     : bound == GL_RENDERBUFFER ? GL_RENDERBUFFER_BINDING
                                                : gl_buffer_binding(bound);
    /* An external texture's size comes with its pixels. */
    outside_mark(this_thread.context, kind, (GLuint)gl_integer(binding), source,
                 bound != GL_TEXTURE_EXTERNAL_OES);
}

/* From the list that is an EGL call's last argument. */
static int64_t attribute(const struct call *call, EGLint name, int64_t fallback) {
    int last = call->info->arg_count - 1;
    const void *list = call->args[last].p;
    bool is_wide = call->info->args[last].element_size == sizeof(EGLAttrib);
    for (size_t i = 0; list; i += 2) {
        int64_t key = is_wide ? ((const EGLAttrib *)list)[i] : ((const EGLint *)list)[i];
        if (key == EGL_NONE)
            break;
        if (key == name)
            return is_wide ? ((const EGLAttrib *)list)[i + 1] : ((const EGLint *)list)[i + 1];
    }
    return fallback;
}

static void after_create_image(struct call *call) {
    if (!call->result.p)
        return;
    struct context *owner = tracker_find_context(call->args[1].p);
    struct outside_source *image = tracker_allocate(sizeof *image);
    if (image)
        *image = (struct outside_source){
            call->args[2].u == EGL_LINUX_DMA_BUF_EXT ? "dma_buf" : "egl_image",
            (uint32_t)attribute(call, EGL_LINUX_DRM_FOURCC_EXT, 0),
            (int)attribute(call, EGL_WIDTH, 0), (int)attribute(call, EGL_HEIGHT, 0)};
    tracker_put_owned(&images, call->result.u, image);
    /* Whoever gets the image can write to the object that it was made from. */
    if (owner)
        outside_mark(owner,
                     call->args[2].u == EGL_GL_RENDERBUFFER ? OBJECT_RENDERBUFFER : OBJECT_TEXTURE,
                     (GLuint)call->args[3].u, (struct outside_source){.kind = "exported"}, false);
}

static void before_destroy_image(struct call *call) {
    tracker_put_owned(&images, call->args[1].u, NULL);
}

/* For an external texture whose size external.c could not find: the driver's shaders lack
 * textureSize, or the texture has no name. The handle is sure to be good only now. */
static void measure_image(const struct call *call, struct outside_source *source) {
    struct bindings bindings;
    GLuint texture;
    quiet_begin();
    bindings_enter(&bindings);
    gl.GenTextures(1, &texture);
    gl.BindTexture(GL_TEXTURE_2D, texture);
    ((PFNGLEGLIMAGETARGETTEXTURE2DOESPROC)loader_real(CALL_glEGLImageTargetTexture2DOES))(
        GL_TEXTURE_2D, call->args[1].p);
    source->width = gl_level_parameter(GL_TEXTURE_2D, 0, GL_TEXTURE_WIDTH);
    source->height = gl_level_parameter(GL_TEXTURE_2D, 0, GL_TEXTURE_HEIGHT);
    gl.DeleteTextures(1, &texture);
    bindings_leave(&bindings);
    quiet_end();
}

/* An image that NVIDIA's own libraries made was never seen being created. */
static void after_image_target(struct call *call) {
    const struct outside_source *known = map_get_pointer(&images, call->args[1].u);
    struct outside_source source = known ? *known : (struct outside_source){.kind = "egl_image"};
    if (!source.width && call->args[0].u == GL_TEXTURE_EXTERNAL_OES &&
        (!gl_integer(GL_TEXTURE_BINDING_EXTERNAL_OES) ||
         (session.is_recording && !gl_has_extension("GL_OES_EGL_image_external_essl3"))))
        measure_image(call, &source);
    mark_bound((GLenum)call->args[0].u, source);
}

static void after_bind_surface(struct call *call) {
    if (call->result.u)
        mark_bound(GL_TEXTURE_2D, (struct outside_source){.kind = "surface"});
}

static void after_bind_pixmap(struct call *call) {
    const struct surface *pixmap = tracker_find_surface(this_thread.system, call->args[1].p);
    mark_bound(pixmap && pixmap->texture_target ? pixmap->texture_target : GL_TEXTURE_2D,
               (struct outside_source){.kind = "pixmap"});
}

static void after_connect_stream(struct call *call) {
    if (call->result.u)
        mark_bound(GL_TEXTURE_EXTERNAL_OES, (struct outside_source){.kind = "stream"});
}

/* Each plane of a YUV stream goes to the texture on a unit of its own. */
static void after_connect_planes(struct call *call) {
    if (!call->result.u || !this_thread.context)
        return;
    if (attribute(call, EGL_COLOR_BUFFER_TYPE, EGL_RGB_BUFFER) != EGL_YUV_BUFFER_EXT) {
        after_connect_stream(call);
        return;
    }
    GLenum active = (GLenum)gl_integer(GL_ACTIVE_TEXTURE);
    for (EGLint plane = EGL_YUV_PLANE0_TEXTURE_UNIT_NV; plane <= EGL_YUV_PLANE2_TEXTURE_UNIT_NV;
         plane++) {
        int64_t unit = attribute(call, plane, EGL_NONE);
        if (unit < 0 || unit >= gl_integer(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS))
            continue;
        gl.ActiveTexture(GL_TEXTURE0 + (GLenum)unit);
        after_connect_stream(call);
    }
    gl.ActiveTexture(active);
}

static void after_memory_storage(struct call *call) {
    mark_bound((GLenum)call->args[0].u, (struct outside_source){.kind = "memory_object"});
}

#define ON_SUCCESS(call, function)                                                                 \
    { CALL_##call, .after = (function), .needs_success = true }

const struct hook outside_hooks[] = {
    {CALL_eglCreateImage, .after = after_create_image},
    {CALL_eglCreateImageKHR, .after = after_create_image},
    {CALL_eglDestroyImage, .before = before_destroy_image},
    {CALL_eglDestroyImageKHR, .before = before_destroy_image},
    {CALL_eglBindTexImage, .after = after_bind_surface},
    {CALL_glXBindTexImageEXT, .after = after_bind_pixmap},
    {CALL_eglStreamConsumerGLTextureExternalKHR, .after = after_connect_stream},
    {CALL_eglStreamConsumerGLTextureExternalAttribsNV, .after = after_connect_planes},
    ON_SUCCESS(glEGLImageTargetTexture2DOES, after_image_target),
    ON_SUCCESS(glEGLImageTargetTexStorageEXT, after_image_target),
    ON_SUCCESS(glEGLImageTargetRenderbufferStorageOES, after_image_target),
    ON_SUCCESS(glTexStorageMem2DEXT, after_memory_storage),
    ON_SUCCESS(glTexStorageMem3DEXT, after_memory_storage),
    ON_SUCCESS(glTexStorageMem2DMultisampleEXT, after_memory_storage),
    ON_SUCCESS(glTexStorageMem3DMultisampleEXT, after_memory_storage),
    ON_SUCCESS(glBufferStorageMemEXT, after_memory_storage),
    {0},
};
