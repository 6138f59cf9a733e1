/* Follows EGL's contexts and surfaces. */
#include "interposer/track/tracker.h"
#include "interposer/common/routes.h"
#include "interposer/common/loader.h"
#include "interposer/track/query_excess.h"
#include "interposer/common/quiet.h"
#include "interposer/common/session.h"

#include "interposer/track/attachments.h"
#include "interposer/track/deleted_buffers.h"
#include "interposer/track/feedback.h"
#include "interposer/track/objects.h"
#include "interposer/track/programs.h"
#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>

struct context *tracked_contexts;
static struct surface *surfaces;
static uint32_t context_count, surface_count;

void *tracker_allocate(size_t size) {
    void *memory = calloc(1, size);
    if (!memory)
        session_abandon(SAW_NO_MEMORY);
    return memory;
}

void tracker_put(struct map *map, uint64_t key, uint64_t value) {
    budget_put(BUDGET_RANGE, map, key, value);
}

/* With the allocator's own header. */
static size_t size_of(void *memory) {
    return memory ? malloc_usable_size(memory) + sizeof(size_t) : 0;
}

/* Frees `memory` and gives NULL if it cannot be kept. */
static void *own(void *memory) {
    if (!memory || budget_take(BUDGET_OBJECTS, size_of(memory)))
        return memory;
    free(memory);
    return NULL;
}

static void free_owned(void *memory) {
    budget_give_back(BUDGET_OBJECTS, size_of(memory));
    free(memory);
}

void tracker_put_owned(struct map *map, uint64_t key, void *value) {
    free_owned(map_get_pointer(map, key));
    value = own(value);
    /* Only a key that had no value can be refused. */
    if (!budget_put(BUDGET_OBJECTS, map, key, (uintptr_t)value))
        free_owned(value);
}

void tracker_finish_owned(struct map *map) {
    for (struct map_entry *entry = NULL; (entry = map_next(map, entry));)
        free_owned((void *)(uintptr_t)entry->value);
    budget_finish_map(BUDGET_OBJECTS, map);
}

uint32_t tracker_new_id(void) {
    static uint32_t count;
    return ++count;
}

static void forget_range_of_context(struct context *context) {
    budget_finish_map(BUDGET_RANGE, &context->saved);
    budget_finish_map(BUDGET_RANGE, &context->deferred);
    bytes_finish(&context->drawn_outside);
}

static void forget_range_of_group(struct share_group *group) {
    budget_finish_map(BUDGET_RANGE, &group->saved);
    budget_finish_map(BUDGET_RANGE, &group->outside_hashes);
    budget_finish_map(BUDGET_RANGE, &group->new_storage);
    tracker_finish_owned(&group->mappings);
}

void tracker_forget_range(void) {
    for (struct context *context = tracked_contexts; context; context = context->next) {
        forget_range_of_context(context);
        forget_range_of_group(context->group);
    }
}

static void release_group(struct share_group *group) {
    if (--group->users)
        return;
    forget_range_of_group(group);
    programs_finish(group);
    attachments_forget_group(group);
    tracker_finish_owned(&group->views);
    tracker_finish_owned(&group->deleted_buffers);
    tracker_finish_owned(&group->outside);
    budget_finish_map(BUDGET_OBJECTS, &group->set_types);
    budget_finish_map(BUDGET_OBJECTS, &group->packed_buffers);
    budget_finish_map(BUDGET_OBJECTS, &group->asked_access);
    free_owned(group);
}

/* EGL keeps what is current alive past its destruction. */
static void sweep(void) {
    for (struct context **link = &tracked_contexts, *context; (context = *link);) {
        if (!context->is_destroyed || context->is_current) {
            link = &context->next;
            continue;
        }
        *link = context->next;
        quiet_forget(context);
        query_excess_forget(context);
        feedback_forget(context);
        deleted_buffers_forget_context(context);
        forget_range_of_context(context);
        tracker_put_owned(&context->group->outside, default_texture_key(context), NULL);
        context->group->has_lost_framebuffers |= context->attachments.count != 0;
        release_group(context->group);
        tracker_finish_owned(&context->attachments);
        tracker_finish_owned(&context->feedbacks);
        map_finish(&context->set_types);
        budget_finish_map(BUDGET_OBJECTS, &context->vertex_arrays);
        free_owned(context);
    }
    for (struct surface **link = &surfaces, *surface; (surface = *link);) {
        if (surface->is_destroyed && !surface->users) {
            *link = surface->next;
            free_owned(surface);
        } else {
            link = &surface->next;
        }
    }
}

struct context *tracker_find_context(EGLContext handle) {
    struct context *context = tracked_contexts;
    while (context && context->handle != handle)
        context = context->next;
    return context;
}

static struct surface *find_surface(EGLSurface handle) {
    struct surface *surface = surfaces;
    while (surface && surface->handle != handle)
        surface = surface->next;
    return surface;
}

static _Thread_local EGLint *checked_attributes __attribute__((tls_model("initial-exec")));

/* jgfx learns what a context supports, and which calls failed, from GL errors. In a context
 * without error checks those probes would be undefined behaviour, so the checks stay on. */
static void keep_error_checks(struct call *call) {
    const EGLint *list = call->args[3].p;
    size_t count = 0, kept = 0;
    bool is_unchecked = false;
    for (; list && list[count] != EGL_NONE; count += 2)
        is_unchecked |= list[count] == EGL_CONTEXT_OPENGL_NO_ERROR_KHR && list[count + 1];
    if (!is_unchecked || REAL_EGL(QueryAPI)() != EGL_OPENGL_ES_API)
        return;
    EGLint *copy = checked_attributes = tracker_allocate((count + 1) * sizeof *copy);
    if (!copy)
        return;
    for (size_t i = 0; i < count; i += 2) {
        if (list[i] != EGL_CONTEXT_OPENGL_NO_ERROR_KHR) {
            copy[kept++] = list[i];
            copy[kept++] = list[i + 1];
        }
    }
    copy[kept] = EGL_NONE;
    call->args[3].p = copy;
}

static EGLint reset_strategy_in(const EGLint *list) {
    for (; list && *list != EGL_NONE; list += 2) {
        if (*list == EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY ||
            *list == EGL_CONTEXT_OPENGL_RESET_NOTIFICATION_STRATEGY_EXT)
            return list[1];
    }
    return EGL_NO_RESET_NOTIFICATION;
}

static void add_context(const struct call *call) {
    bool is_es = REAL_EGL(QueryAPI)() == EGL_OPENGL_ES_API;
    session_note(is_es ? SAW_ES_CONTEXT : SAW_DESKTOP_CONTEXT);
    struct context *context = is_es ? own(tracker_allocate(sizeof *context)) : NULL;
    if (!context)
        return;
    struct context *shared = tracker_find_context(call->args[2].p);
    context->group = shared ? shared->group : own(tracker_allocate(sizeof *context->group));
    if (!context->group) {
        free_owned(context);
        return;
    }
    context->id = ++context_count;
    if (!context->group->users++)
        context->group->id = context->id;
    context->display = call->args[0].p;
    context->config = call->args[1].p;
    context->handle = call->result.p;
    context->reset_strategy = reset_strategy_in(call->args[3].p);
    for (EGLint i = 0; i < (EGLint)COUNT_OF(context->egl_strings); i++)
        context->egl_strings[i] = REAL_EGL(QueryString)(context->display, EGL_VENDOR + i);
    context->next = tracked_contexts;
    tracked_contexts = context;
    if (!gl.GetError)
        loader_load_gl();
}

static void after_create_context(struct call *call) {
    if (call->result.p)
        add_context(call);
    if (checked_attributes)
        call->args[3].p = NULL;
    free(checked_attributes);
    checked_attributes = NULL;
}

static EGLint config_attribute(const struct call *create, EGLint name) {
    EGLint value = 0;
    REAL_EGL(GetConfigAttrib)
    (create->args[0].p, create->args[call_arg_index(create->info, "config")].p, name, &value);
    return value;
}

static void after_create_surface(struct call *call) {
    struct surface *surface = call->result.p ? own(tracker_allocate(sizeof *surface)) : NULL;
    EGLint colorspace = 0;
    if (!surface)
        return;
    REAL_EGL(QuerySurface)(call->args[0].p, call->result.p, EGL_GL_COLORSPACE, &colorspace);
    *surface = (struct surface){
        .next = surfaces,
        .display = call->args[0].p,
        .handle = call->result.p,
        .id = ++surface_count,
        .red = config_attribute(call, EGL_RED_SIZE),
        .green = config_attribute(call, EGL_GREEN_SIZE),
        .blue = config_attribute(call, EGL_BLUE_SIZE),
        .alpha = config_attribute(call, EGL_ALPHA_SIZE),
        .depth = config_attribute(call, EGL_DEPTH_SIZE),
        .stencil = config_attribute(call, EGL_STENCIL_SIZE),
        .samples = config_attribute(call, EGL_SAMPLES),
        .is_srgb = colorspace == EGL_GL_COLORSPACE_SRGB,
        .is_pbuffer = call->info->id == CALL_eglCreatePbufferSurface,
        .is_floating = config_attribute(call, EGL_COLOR_COMPONENT_TYPE_EXT) ==
                       EGL_COLOR_COMPONENT_TYPE_FLOAT_EXT,
    };
    surfaces = surface;
    /* The program's call succeeded, and an attribute that this EGL lacks must not change that. */
    REAL_EGL(GetError)();
}

static void set_surface(struct surface **slot, struct surface *surface) {
    if (surface)
        surface->users++;
    if (*slot)
        (*slot)->users--;
    *slot = surface;
}

static void set_current(struct context *context, struct surface *draw, struct surface *read) {
    if (this_thread.context)
        this_thread.context->is_current = false;
    this_thread.context = context;
    set_surface(&this_thread.draw, context ? draw : NULL);
    set_surface(&this_thread.read, context ? read : NULL);
    if (context) {
        context->is_current = true;
        context->had_surface |= draw != NULL;
    }
    sweep();
}

static pthread_key_t thread_end;
static bool has_thread_end;

/* A thread may end with a context current, which could then never be swept. The program's own
 * destructors may still use it, so this waits for a second round of them. */
static void end_thread(void *round) {
    if (round != &thread_end) {
        pthread_setspecific(thread_end, &thread_end);
        return;
    }
    /* A thread that was cancelled inside a call may still have the lock. */
    if (this_thread.depth)
        return;
    session_lock();
    set_current(NULL, NULL, NULL);
    session_unlock();
}

static void after_make_current(struct call *call) {
    has_thread_end = has_thread_end || pthread_key_create(&thread_end, end_thread) == 0;
    if (has_thread_end)
        pthread_setspecific(thread_end, &this_thread);
    if (call->result.u)
        set_current(tracker_find_context(call->args[3].p), find_surface(call->args[1].p),
                    find_surface(call->args[2].p));
}

static void after_release_thread(struct call *call) {
    if (call->result.u)
        set_current(NULL, NULL, NULL);
}

/* Before the call, since another thread may be given the same handle as soon as it returns. */
static void before_destroy(struct call *call) {
    bool is_all = call->info->id == CALL_eglTerminate;
    for (struct context *context = tracked_contexts; context; context = context->next)
        context->is_destroyed |= context->display == call->args[0].p &&
                                 (is_all || (call->info->id == CALL_eglDestroyContext &&
                                             context->handle == call->args[1].p));
    for (struct surface *surface = surfaces; surface; surface = surface->next)
        surface->is_destroyed |= surface->display == call->args[0].p &&
                                 (is_all || (call->info->id == CALL_eglDestroySurface &&
                                             surface->handle == call->args[1].p));
    sweep();
}

static void after_query_surface(struct call *call) {
    struct surface *surface = this_thread.draw;
    if (call->args[2].i == EGL_BUFFER_AGE_EXT && surface && surface->handle == call->args[1].p)
        surface->tells_age = true;
}

const struct hook egl_hooks[] = {
    {CALL_eglCreateContext, .before = keep_error_checks, .after = after_create_context},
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
    {CALL_eglDestroyContext, .before = before_destroy},
    {CALL_eglDestroySurface, .before = before_destroy},
    {CALL_eglTerminate, .before = before_destroy},
    {0},
};
