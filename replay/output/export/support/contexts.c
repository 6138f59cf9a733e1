/* EGL's contexts and surfaces, by the capture's numbers. */
#include "private.h"

#define MAX_HANDLES 256

struct handles {
    struct handle {
        unsigned number;
        void *egl;
        EGLContext spare;          /* of a context's share group */
        bool had_surface, is_used; /* of a context */
        struct context_kind kind;
        struct surface_format format; /* of a surface */
        int width, height;
    } list[MAX_HANDLES];
    int count;
};

/* A share group's handle is its spare context. */
static struct handles contexts, groups, surfaces;
static struct handle *context, *drawn_to, *read_from;

static struct handle *find(struct handles *handles, unsigned number) {
    for (int i = 0; i < handles->count; i++) {
        if (handles->list[i].number == number)
            return &handles->list[i];
    }
    return NULL;
}

static struct handle *add(struct handles *handles, struct handle handle) {
    if (!handle.egl || handles->count == MAX_HANDLES)
        return NULL;
    handles->list[handles->count] = handle;
    return &handles->list[handles->count++];
}

bool has_context(void) {
    return context;
}

bool is_es1_context(void) {
    return context && context->kind.profile == PROFILE_ES1;
}

bool draw_surface_size(int *width, int *height) {
    *width = drawn_to ? drawn_to->width : 0;
    *height = drawn_to ? drawn_to->height : 0;
    return drawn_to;
}

unsigned draw_surface(void) {
    return drawn_to ? drawn_to->number : 0;
}

unsigned read_surface(void) {
    return read_from ? read_from->number : 0;
}

/* Whatever fences the program used, the next context sees all that this one did. */
static bool switch_to(EGLContext next, EGLSurface next_draw, EGLSurface next_read) {
    if (eglGetCurrentContext())
        gl.Finish();
    return eglMakeCurrent(host_get()->display, next_draw, next_read, next);
}

static bool switch_to_spare(EGLContext spare, EGLSurface surface) {
    if (eglGetCurrentContext())
        gl.Finish();
    return host_enter_spare(host_get(), spare, surface);
}

static bool bind_current(void) {
    bool has_surfaces = context && drawn_to && read_from;
    return switch_to(context ? context->egl : EGL_NO_CONTEXT,
                     has_surfaces ? drawn_to->egl : EGL_NO_SURFACE,
                     has_surfaces ? read_from->egl : EGL_NO_SURFACE);
}

bool enter_spare(unsigned surface) {
    const struct handle *found = find(&surfaces, surface);
    EGLSurface egl = found ? found->egl : EGL_NO_SURFACE;
    return context && (found || !surface) && switch_to_spare(context->spare, egl);
}

void leave_spare(void) {
    if (context)
        gl_take_error();
    bind_current();
}

static bool add_context(unsigned number, unsigned share_group, bool had_surface,
                        struct context_kind kind) {
    static const struct surface_format rgba8 = {8, 8, 8, .alpha = 8};
    const struct host *host = host_get();
    const struct handle *group = find(&groups, share_group);
    if (!group)
        group =
            add(&groups, (struct handle){share_group,
                                         .egl = host_create_context_for(host, NULL, &rgba8, kind)});
    return group &&
           add(&contexts,
               (struct handle){number, host_create_context_for(host, group->egl, &rgba8, kind),
                               group->egl, .had_surface = had_surface, .kind = kind});
}

void create_context(unsigned number, unsigned share_group, bool had_surface) {
    if (!add_context(number, share_group, had_surface,
                     (struct context_kind){.profile = PROFILE_ES}))
        complain("cannot make context %u.", number);
}

void create_desktop_context(unsigned number, unsigned share_group, bool had_surface,
                            enum desktop_api api, int version) {
    _Static_assert((int)ES_1 == PROFILE_ES1 && (int)CORE_PROFILE == PROFILE_CORE &&
                       (int)COMPATIBILITY_PROFILE == PROFILE_COMPATIBILITY,
                   "the numbers are those of captures");
    struct context_kind kind = {(enum gl_profile)api, version, false};
    if (!add_context(number, share_group, had_surface, kind))
        give_up(profile_name(kind.profile), "the calls need such a context, and none can be made");
}

/* Only now is it known what the context draws to. */
static void prepare_context(void) {
    const struct host *host = host_get();
    context->is_used = true;
    if (host->needs_config && drawn_to) {
        eglDestroyContext(host->display, context->egl);
        context->egl =
            host_create_context_for(host, context->spare, &drawn_to->format, context->kind);
    }
    if (eglGetCurrentContext())
        gl.Finish();
    if (context->had_surface)
        host_give_first_surface(host, context->egl);
}

void create_surface(unsigned number, struct surface wanted) {
    struct surface_format format = {wanted.red,     wanted.green,   wanted.blue,
                                    wanted.alpha,   wanted.depth,   wanted.stencil,
                                    wanted.samples, wanted.is_srgb, wanted.is_floating};
    bool is_exact;
    EGLSurface made =
        host_create_surface(host_get(), &format, wanted.width, wanted.height, &is_exact);
    struct handle *surface = find(&surfaces, number);
    EGLSurface old = surface ? surface->egl : EGL_NO_SURFACE;
    if (!made || (!surface && !(surface = add(&surfaces, (struct handle){number, .egl = made})))) {
        complain("cannot make surface %u.", number);
        return;
    }
    if (!is_exact)
        complain("surface %u has another format than on the device.", number);
    surface->egl = made;
    surface->format = format;
    surface->width = wanted.width;
    surface->height = wanted.height;
    /* A new surface holds whatever was in its memory, which no two runs would agree on. */
    if (groups.count && switch_to_spare(groups.list[0].egl, made)) {
        gl.BindFramebuffer(GL_FRAMEBUFFER, 0);
        gl.Clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
    }
    bind_current();
    if (old)
        eglDestroySurface(host_get()->display, old);
}

void make_current(unsigned number, unsigned draw_number, unsigned read_number) {
    check_errors();
    context = find(&contexts, number);
    drawn_to = find(&surfaces, draw_number);
    read_from = find(&surfaces, read_number);
    if (context && !context->is_used)
        prepare_context();
    if (!bind_current() || (number && !context)) {
        complain("cannot make context %u current.", number);
        context = NULL;
        bind_current();
    }
}

/* The last takes its place. */
static void destroy(struct handles *handles, unsigned number) {
    struct handle *gone = find(handles, number), **currents[] = {&context, &drawn_to, &read_from};
    if (!gone)
        return;
    (handles == &surfaces ? eglDestroySurface : eglDestroyContext)(host_get()->display, gone->egl);
    *gone = handles->list[--handles->count];
    for (int i = 0; i < 3; i++) {
        if (*currents[i] == &handles->list[handles->count])
            *currents[i] = gone;
    }
}

void destroy_context(unsigned number) {
    destroy(&contexts, number);
}

void destroy_share_group(unsigned number) {
    destroy(&groups, number);
}

void destroy_surface(unsigned number) {
    destroy(&surfaces, number);
}

void destroy_contexts(void) {
    EGLDisplay display = host_get()->display;
    make_current(0, 0, 0);
    forget_accumulation();
    while (contexts.count)
        eglDestroyContext(display, contexts.list[--contexts.count].egl);
    while (surfaces.count)
        eglDestroySurface(display, surfaces.list[--surfaces.count].egl);
    while (groups.count)
        eglDestroyContext(display, groups.list[--groups.count].egl);
}
