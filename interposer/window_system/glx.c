/* A GLX call that fails raises an X error, which ends most programs, and any may wait for
 * XLockDisplay. So jgfx makes only calls that the program's own have shown to be valid, and lets go
 * of the session's lock for them unless no other thread can be in the way. */
#include "glx_api.h"
#include "interposer/common/loader.h"
#include "interposer/common/routes.h"
#include "interposer/common/session.h"
#include "interposer/track/tracker.h"
#include "interposer/window_system/attributes.h"
#include "interposer/window_system/window_system.h"
#include "interposer/window_system/x11.h"
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#define REAL_GLX(name) ((type_of_glX##name)loader_real(CALL_glX##name))
#define LIST_END 0

static struct map watched_displays;

static int on_close_display(void *display, void *codes) {
    (void)codes;
    ((type_of_XCloseDisplay)dispatch_wrappers[CALL_XCloseDisplay])(display);
    return 0;
}

/* Lets go of the lock for a while. */
static void watch_display(void *display) {
    if (map_get(&watched_displays, (uintptr_t)display) ||
        !budget_put(BUDGET_OBJECTS, &watched_displays, (uintptr_t)display, true))
        return;
    session_unlock();
    x11_load();
    x11_watch_close(display, on_close_display);
    session_lock();
}

/* A context on a closed display is gone even if it is current. */
static void after_close_display(struct call *call) {
    budget_put(BUDGET_OBJECTS, &watched_displays, (uintptr_t)call->args[0].p, false);
    tracker_destroy_display(&window_system_glx, call->args[0].p);
    if (this_thread.context && this_thread.context->native.display == call->args[0].p)
        tracker_make_current(&window_system_glx, NULL, NULL, NULL);
}

static struct native native_of(const struct call *call, void *handle) {
    return (struct native){&window_system_glx, call->args[0].p, handle};
}

static bool makes_context(const struct call *call) {
    enum call_id id = call->info->id;
    return id == CALL_glXCreateContext || id == CALL_glXCreateNewContext ||
           id == CALL_glXCreateContextAttribsARB || id == CALL_glXCreateContextWithConfigSGIX ||
           id == CALL_glXImportContextEXT;
}

static void before_create_context(struct call *call) {
    attributes_drop(call, LIST_END, GLX_CONTEXT_OPENGL_NO_ERROR_ARB);
}

/* A spare context is asked for just as the program's was, so that the request is valid. */
static void keep_attributes(struct context *context, const int32_t *list) {
    size_t count = 0;
    while (list && list[count] != LIST_END)
        count += 2;
    if (count && count < COUNT_OF(context->spare_attributes))
        memcpy(context->spare_attributes, list, count * sizeof *list);
}

static void after_create_context(struct call *call) {
    struct native native = native_of(call, call->result.p);
    const char *strings[CONTEXT_STRING_COUNT] = {0};
    if (native.handle) {
        watch_display(native.display);
        session_unlock();
        strings[0] = REAL_GLX(GetClientString)(native.display, GLX_VENDOR);
        strings[1] = REAL_GLX(GetClientString)(native.display, GLX_VERSION);
        session_lock();
    }
    /* The context to share with comes just before `direct`. */
    int direct = call_arg_index(call->info, "direct");
    struct context *context =
        tracker_add_context(native, direct > 0 ? call->args[direct - 1].p : NULL);
    if (context)
        memcpy(context->strings, strings, sizeof strings);
    if (context && call->info->id == CALL_glXCreateContextAttribsARB) {
        context->config = call->args[1].p;
        keep_attributes(context, call->args[4].p);
    }
    attributes_restore(call);
}

static struct surface *add_surface(const struct call *call, void *drawable) {
    if (drawable)
        watch_display(call->args[0].p);
    return tracker_add_surface(native_of(call, drawable));
}

static void after_create_window(struct call *call) {
    struct surface *surface = add_surface(call, call->result.p);
    if (surface)
        surface->x_window = call->args[2].p;
}

/* Measured at once, since the program may free the X pixmap and keep the GLX one. */
static void after_create_pixmap(struct call *call) {
    int32_t width = 0, height = 0;
    session_unlock();
    x11_load();
    x11_sync(call->args[0].p);
    x11_query_size(call->args[0].p, call->args[2].u, &width, &height);
    session_lock();
    struct surface *surface = add_surface(call, call->result.p);
    if (surface) {
        surface->is_gone = !width;
        surface->queried_width = width;
        surface->queried_height = height;
        surface->ignores_swaps = true;
        if (call->info->id == CALL_glXCreatePixmap &&
            attributes_find(call->args[3].p, LIST_END, GLX_TEXTURE_TARGET_EXT, 0) ==
                GLX_TEXTURE_RECTANGLE_EXT)
            surface->texture_target = GL_TEXTURE_RECTANGLE;
    }
}

static void after_create_pbuffer(struct call *call) {
    const int32_t *list = call->args[call->info->arg_count - 1].p;
    struct surface *surface = add_surface(call, call->result.p);
    if (!surface)
        return;
    surface->queried_width = (int32_t)call_named_integer(
        call, "width", attributes_find(list, LIST_END, GLX_PBUFFER_WIDTH, 0));
    surface->queried_height = (int32_t)call_named_integer(
        call, "height", attributes_find(list, LIST_END, GLX_PBUFFER_HEIGHT, 0));
    surface->may_be_smaller = attributes_find(list, LIST_END, GLX_LARGEST_PBUFFER, 0);
}

/* Only once it is current is a pbuffer known to exist: its creation's error comes later. */
static void measure_largest_pbuffer(void *display, struct surface *surface) {
    uint32_t width = 0, height = 0;
    if (!surface || !surface->may_be_smaller)
        return;
    surface->may_be_smaller = false;
    session_unlock();
    REAL_GLX(QueryDrawable)(display, surface->native.handle, GLX_WIDTH, &width);
    REAL_GLX(QueryDrawable)(display, surface->native.handle, GLX_HEIGHT, &height);
    session_lock();
    if (width && height) {
        surface->queried_width = (int32_t)width;
        surface->queried_height = (int32_t)height;
    }
}

/* Any drawable that GLX has not made is a plain X window. */
static void adopt_window(const struct call *call, void *drawable) {
    struct surface *surface =
        tracker_find_surface(&window_system_glx, drawable) ? NULL : add_surface(call, drawable);
    if (surface) {
        surface->x_window = drawable;
        tracker_limit_adopted(surface);
    }
}

static void after_make_current(struct call *call) {
    int last = call->info->arg_count - 1;
    void *context = call->args[last].p, *draw = call->args[1].p, *read = call->args[last - 1].p;
    if (!call->result.u)
        return;
    if (tracker_find_context(context)) {
        adopt_window(call, draw);
        adopt_window(call, read);
    }
    tracker_make_current(&window_system_glx, context, draw, read);
    measure_largest_pbuffer(call->args[0].p, this_thread.draw);
    measure_largest_pbuffer(call->args[0].p, this_thread.read);
}

/* Any connection to the server may destroy what another has made. */
static void before_destroy_context(struct call *call) {
    const struct context *context = tracker_find_context(call->args[1].p);
    if (context)
        tracker_destroy_context(context->native);
}

static void before_destroy_surface(struct call *call) {
    const struct surface *surface = tracker_find_surface(&window_system_glx, call->args[1].p);
    if (surface)
        tracker_destroy_surface(surface->native);
}

static void after_query_drawable(struct call *call) {
    if (call->args[2].i == GLX_BACK_BUFFER_AGE_EXT &&
        surface_has_name(this_thread.draw, call->args[1].p))
        this_thread.draw->tells_age = true;
}

const struct hook glx_hooks[] = {
    {CALL_glXCreateContextAttribsARB, .before = before_create_context,
     .after = after_create_context},
    {CALL_glXCreateContext, .after = after_create_context},
    {CALL_glXCreateNewContext, .after = after_create_context},
    {CALL_glXCreateContextWithConfigSGIX, .after = after_create_context},
    {CALL_glXImportContextEXT, .after = after_create_context},
    {CALL_glXCreateWindow, .after = after_create_window},
    {CALL_glXCreatePixmap, .after = after_create_pixmap},
    {CALL_glXCreateGLXPixmap, .after = after_create_pixmap},
    {CALL_glXCreateGLXPixmapMESA, .after = after_create_pixmap},
    {CALL_glXCreateGLXPixmapWithConfigSGIX, .after = after_create_pixmap},
    {CALL_glXCreatePbuffer, .after = after_create_pbuffer},
    {CALL_glXCreateGLXPbufferSGIX, .after = after_create_pbuffer},
    {CALL_glXQueryDrawable, .after = after_query_drawable, .is_local = true},
    {CALL_glXMakeCurrent, .after = after_make_current},
    {CALL_glXMakeContextCurrent, .after = after_make_current},
    {CALL_glXMakeCurrentReadSGI, .after = after_make_current},
    {CALL_glXDestroyContext, .before = before_destroy_context},
    {CALL_glXDestroyWindow, .before = before_destroy_surface},
    {CALL_glXDestroyPixmap, .before = before_destroy_surface},
    {CALL_glXDestroyGLXPixmap, .before = before_destroy_surface},
    {CALL_glXDestroyPbuffer, .before = before_destroy_surface},
    {CALL_glXDestroyGLXPbufferSGIX, .before = before_destroy_surface},
    {CALL_XCloseDisplay, .after = after_close_display},
    {0},
};

static bool swap_succeeded(const struct call *swap) {
    return swap->info->id != CALL_glXSwapBuffersMscOML || swap->result.i >= 0;
}

/* The display that the context was made with may have been closed since. */
static void query_size(struct surface *surface) {
    if (surface->x_window)
        surface->is_gone =
            !x11_query_size(REAL_GLX(GetCurrentDisplay)(), (uintptr_t)surface->x_window,
                            &surface->queried_width, &surface->queried_height);
}

/* For QUIRK_WINDOW_USE_LOCKS_DISPLAY: the driver gets that over with before jgfx reads. */
static void before_window_use(void) {
    GLuint bound = (GLuint)gl_integer(GL_DRAW_FRAMEBUFFER_BINDING);
    if (bound && this_thread.context->is_old)
        return;
    if (bound)
        gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    gl.Clear(0);
    if (bound)
        gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, bound);
}

static bool still_exists(struct surface *surface) {
    if (surface && !surface->is_destroyed)
        query_size(surface);
    return !surface || (!surface->is_destroyed && !surface->is_gone);
}

/* This happens in the middle of saving, under the session's lock. Another thread that draws might
 * hold the display and wait for that lock, and without Xlib's locks any might be inside Xlib. */
static bool may_make_current(void) {
    return tracker_has_one_thread() && (x11_has_locks() || syscall(SYS_gettid) == getpid()) &&
           !this_thread.context->is_destroyed && still_exists(this_thread.draw) &&
           still_exists(this_thread.read) && REAL_GLX(GetCurrentDisplay)();
}

static bool make_current(void *context, const struct surface *read) {
    return REAL_GLX(MakeContextCurrent)(REAL_GLX(GetCurrentDisplay)(),
                                        this_thread.draw ? this_thread.draw->native.handle : NULL,
                                        read ? read->native.handle : NULL, context);
}

static bool read_from(const struct surface *surface) {
    return (surface == this_thread.read || may_make_current()) &&
           make_current(this_thread.context->native.handle, surface);
}

/* It takes the program's drawables, since GLX need not let an ES context go without. */
static bool run_in_spare_context(bool (*work)(void *data), void *data) {
    const struct context *context = this_thread.context;
    void *display = context->native.display, *own = context->native.handle;
    if (context->spare_attributes[0] == LIST_END || !may_make_current())
        return false;
    void *spare = REAL_GLX(CreateContextAttribsARB)(
        display, context->config, own, REAL_GLX(IsDirect)(display, own), context->spare_attributes);
    bool is_done = false;
    if (spare && make_current(spare, this_thread.read)) {
        is_done = work(data);
        make_current(own, this_thread.read);
    }
    if (spare)
        REAL_GLX(DestroyContext)(display, spare);
    return is_done;
}

const struct window_system window_system_glx = {
    .string_names = {"GLX_VENDOR", "GLX_VERSION"},
    .makes_context = makes_context,
    .swap_succeeded = swap_succeeded,
    .query_size = query_size,
    .before_window_use = before_window_use,
    .read_from = read_from,
    .run_in_spare_context = run_in_spare_context,
};
