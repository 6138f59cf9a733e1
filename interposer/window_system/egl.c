#include "interposer/common/loader.h"
#include "interposer/common/quiet.h"
#include "interposer/common/routes.h"
#include "interposer/track/tracker.h"
#include "interposer/window_system/attributes.h"
#include "interposer/window_system/window_system.h"
#include <string.h>

static bool makes_context(const struct call *call) {
    return call->info->id == CALL_eglCreateContext && REAL_EGL(QueryAPI)() != EGL_OPENVG_API;
}

static void before_create_context(struct call *call) {
    if (makes_context(call))
        attributes_drop(call, EGL_NONE, EGL_CONTEXT_OPENGL_NO_ERROR_KHR);
}

/* Contexts that share must agree on what a reset does. */
static void describe_context(struct context *context, const EGLint *list) {
    EGLint strategy = attributes_find(
        list, EGL_NONE, EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY,
        attributes_find(list, EGL_NONE, EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT,
                        EGL_NO_RESET_NOTIFICATION));
    /* Drivers give their latest version of whatever is asked for, and 1.0 needs no profile. */
    bool is_es = REAL_EGL(QueryAPI)() == EGL_OPENGL_ES_API;
    const EGLint spare[] = {EGL_CONTEXT_CLIENT_VERSION, is_es ? 3 : 1,
                            strategy == EGL_NO_RESET_NOTIFICATION ? EGL_NONE
                            : is_es ? EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT
                                    : EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY,
                            strategy, EGL_NONE};
    memcpy(context->spare_attributes, spare, sizeof spare);
    for (EGLint i = 0; i < CONTEXT_STRING_COUNT; i++)
        context->strings[i] = REAL_EGL(QueryString)(context->native.display, EGL_VENDOR + i);
}

static struct native native_of(const struct call *call, void *handle) {
    return (struct native){&window_system_egl, call->args[0].p, handle};
}

static void after_create_context(struct call *call) {
    struct context *context =
        makes_context(call) ? tracker_add_context(native_of(call, call->result.p), call->args[2].p)
                            : NULL;
    if (context) {
        context->config = call->args[1].p;
        describe_context(context, call->args[3].p);
    }
    attributes_restore(call);
}

static EGLint config_attribute(const struct call *create, EGLint name) {
    EGLint value = 0;
    REAL_EGL(GetConfigAttrib)
    (create->args[0].p, create->args[call_arg_index(create->info, "config")].p, name, &value);
    return value;
}

static void after_create_surface(struct call *call) {
    struct surface *surface = tracker_add_surface(native_of(call, call->result.p));
    EGLint colorspace = 0;
    if (!surface)
        return;
    REAL_EGL(QuerySurface)(call->args[0].p, call->result.p, EGL_GL_COLORSPACE, &colorspace);
    surface->red = config_attribute(call, EGL_RED_SIZE);
    surface->green = config_attribute(call, EGL_GREEN_SIZE);
    surface->blue = config_attribute(call, EGL_BLUE_SIZE);
    surface->alpha = config_attribute(call, EGL_ALPHA_SIZE);
    surface->depth = config_attribute(call, EGL_DEPTH_SIZE);
    surface->stencil = config_attribute(call, EGL_STENCIL_SIZE);
    surface->samples = config_attribute(call, EGL_SAMPLES);
    surface->is_srgb = colorspace == EGL_GL_COLORSPACE_SRGB;
    surface->is_floating =
        config_attribute(call, EGL_COLOR_COMPONENT_TYPE_EXT) == EGL_COLOR_COMPONENT_TYPE_FLOAT_EXT;
    surface->ignores_swaps = call->info->id == CALL_eglCreatePbufferSurface;
    /* The program's call succeeded, and an attribute that this EGL lacks must not change that. */
    REAL_EGL(GetError)();
}

static void after_make_current(struct call *call) {
    if (call->result.u)
        tracker_make_current(&window_system_egl, call->args[3].p, call->args[1].p, call->args[2].p);
}

static void after_release_thread(struct call *call) {
    if (call->result.u)
        tracker_make_current(&window_system_egl, NULL, NULL, NULL);
}

static void before_destroy_context(struct call *call) {
    tracker_destroy_context(native_of(call, call->args[1].p));
}

static void before_destroy_surface(struct call *call) {
    tracker_destroy_surface(native_of(call, call->args[1].p));
}

static void before_terminate(struct call *call) {
    tracker_destroy_display(&window_system_egl, call->args[0].p);
}

static void after_query_surface(struct call *call) {
    if (call->args[2].i == EGL_BUFFER_AGE_EXT &&
        surface_has_name(this_thread.draw, call->args[1].p))
        this_thread.draw->tells_age = true;
}

const struct hook egl_hooks[] = {
    {CALL_eglCreateContext, .before = before_create_context, .after = after_create_context},
    {CALL_eglCreateWindowSurface, .after = after_create_surface},
    {CALL_eglCreatePlatformWindowSurface, .after = after_create_surface},
    {CALL_eglCreatePlatformWindowSurfaceEXT, .after = after_create_surface},
    {CALL_eglCreatePixmapSurface, .after = after_create_surface},
    {CALL_eglCreatePlatformPixmapSurface, .after = after_create_surface},
    {CALL_eglCreatePlatformPixmapSurfaceEXT, .after = after_create_surface},
    {CALL_eglCreatePbufferSurface, .after = after_create_surface},
    {CALL_eglCreatePbufferFromClientBuffer, .after = after_create_surface},
    {CALL_eglCreateStreamProducerSurfaceKHR, .after = after_create_surface},
    {CALL_eglQuerySurface, .after = after_query_surface, .is_local = true},
    {CALL_eglMakeCurrent, .after = after_make_current},
    {CALL_eglReleaseThread, .after = after_release_thread},
    {CALL_eglDestroyContext, .before = before_destroy_context},
    {CALL_eglDestroySurface, .before = before_destroy_surface},
    {CALL_eglTerminate, .before = before_terminate},
    {0},
};

static bool swap_succeeded(const struct call *swap) {
    return swap->result.u;
}

static void query_size(struct surface *surface) {
    const struct native *native = &surface->native;
    quiet_keep_egl_error();
    REAL_EGL(QuerySurface)(native->display, native->handle, EGL_WIDTH, &surface->queried_width);
    REAL_EGL(QuerySurface)(native->display, native->handle, EGL_HEIGHT, &surface->queried_height);
    REAL_EGL(GetError)();
}

static bool read_from(const struct surface *surface) {
    const struct native *context = &this_thread.context->native;
    quiet_keep_egl_error();
    bool is_done = REAL_EGL(MakeCurrent)(context->display, this_thread.draw->native.handle,
                                         surface->native.handle, context->handle);
    REAL_EGL(GetError)();
    return is_done;
}

static bool run_in_spare_context(bool (*work)(void *data), void *data) {
    const struct context *context = this_thread.context;
    EGLDisplay display = context->native.display;
    quiet_keep_egl_error();
    EGLenum api = REAL_EGL(QueryAPI)();
    REAL_EGL(BindAPI)
    (profile_is_desktop(context->kind.profile) ? EGL_OPENGL_API : EGL_OPENGL_ES_API);
    EGLSurface draw = REAL_EGL(GetCurrentSurface)(EGL_DRAW),
               read = REAL_EGL(GetCurrentSurface)(EGL_READ);
    EGLContext spare = REAL_EGL(CreateContext)(display, context->config, context->native.handle,
                                               context->spare_attributes);
    bool is_done = false;
    if (spare && REAL_EGL(MakeCurrent)(display, EGL_NO_SURFACE, EGL_NO_SURFACE, spare)) {
        is_done = work(data);
        REAL_EGL(MakeCurrent)(display, draw, read, context->native.handle);
    }
    if (spare)
        REAL_EGL(DestroyContext)(display, spare);
    REAL_EGL(BindAPI)(api);
    return is_done;
}

const struct window_system window_system_egl = {
    .string_names = {"EGL_VENDOR", "EGL_VERSION", "EGL_EXTENSIONS"},
    .tells_formats = true,
    .makes_context = makes_context,
    .swap_succeeded = swap_succeeded,
    .query_size = query_size,
    .read_from = read_from,
    .run_in_spare_context = run_in_spare_context,
};
