#include "interposer/track/tracker.h"
#include "core/gl/es1.h"
#include "interposer/common/loader.h"
#include "interposer/track/query_excess.h"
#include "interposer/common/quiet.h"
#include "interposer/common/session.h"

#include "interposer/track/attachments.h"
#include "interposer/track/deleted_buffers.h"
#include "interposer/track/feedback.h"
#include "interposer/track/lists.h"
#include "interposer/track/objects.h"
#include "interposer/track/programs.h"
#include <malloc.h>
#include <pthread.h>
#include <stdlib.h>

#define MAX_ADOPTED_SURFACES 256

struct context *tracked_contexts;
static struct surface *surfaces;
static uint32_t context_count, surface_count, thread_count;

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
    tracker_finish_owned(&group->unsaved);
    tracker_finish_owned(&group->program_reaches);
    tracker_finish_owned(&group->buffer_copies);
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
    lists_forget_group(group);
    attachments_forget_group(group);
    tracker_finish_owned(&group->views);
    tracker_finish_owned(&group->deleted_buffers);
    tracker_finish_owned(&group->outside);
    budget_finish_map(BUDGET_OBJECTS, &group->set_types);
    budget_finish_map(BUDGET_OBJECTS, &group->packed_buffers);
    budget_finish_map(BUDGET_OBJECTS, &group->asked_access);
    free_owned(group);
}

/* What is current lives past its destruction. */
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
        lists_forget_context(context);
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

struct context *tracker_find_context(const void *handle) {
    struct context *context = tracked_contexts;
    while (context && context->native.handle != handle)
        context = context->next;
    return context;
}

struct surface *tracker_find_surface(const struct window_system *system, const void *handle) {
    struct surface *surface = surfaces;
    while (surface && (surface->native.system != system || surface->native.handle != handle))
        surface = surface->next;
    return surface;
}

struct context *tracker_add_context(struct native native, const void *shared) {
    if (!native.handle)
        return NULL;
    session_note(SAW_CONTEXT);
    struct context *context = own(tracker_allocate(sizeof *context));
    if (!context)
        return NULL;
    const struct context *sharer = tracker_find_context(shared);
    context->group = sharer ? sharer->group : own(tracker_allocate(sizeof *context->group));
    if (!context->group) {
        free_owned(context);
        return NULL;
    }
    context->id = ++context_count;
    if (!context->group->users++)
        context->group->id = context->id;
    context->native = native;
    context->next = tracked_contexts;
    tracked_contexts = context;
    if (!gl.GetError)
        loader_load_gl();
    return context;
}

struct surface *tracker_add_surface(struct native native) {
    struct surface *surface = native.handle ? own(tracker_allocate(sizeof *surface)) : NULL;
    if (!surface)
        return NULL;
    *surface = (struct surface){.next = surfaces, .native = native, .id = ++surface_count};
    return surfaces = surface;
}

void tracker_limit_adopted(struct surface *surface) {
    int count = 0;
    surface->is_adopted = true;
    for (struct surface *other = surfaces; other; other = other->next)
        other->is_destroyed |= other->is_adopted && !other->users && ++count > MAX_ADOPTED_SURFACES;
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

void tracker_make_current(const struct window_system *system, const void *context, const void *draw,
                          const void *read) {
    if (!context && system != this_thread.system)
        return;
    has_thread_end = has_thread_end || pthread_key_create(&thread_end, end_thread) == 0;
    thread_count += !has_thread_end || !pthread_getspecific(thread_end);
    if (has_thread_end)
        pthread_setspecific(thread_end, &this_thread);
    struct context *followed = tracker_find_context(context);
    this_thread.system = context ? system : NULL;
    set_current(followed, tracker_find_surface(system, draw), tracker_find_surface(system, read));
    /* A context that is current for the first time is not between glBegin and glEnd. */
    if (followed && !followed->kind.version)
        followed->kind = gl_context_kind();
    if (followed && followed->kind.profile == PROFILE_ES1)
        gl_adapt_to_es1();
}

bool tracker_has_one_thread(void) {
    return thread_count <= 1;
}

static bool is_on_display(const struct native *native, const struct native *other) {
    return native->system == other->system && native->display == other->display;
}

void tracker_destroy_context(struct native native) {
    struct context *context = tracker_find_context(native.handle);
    if (context && is_on_display(&context->native, &native))
        context->is_destroyed = true;
    sweep();
}

void tracker_destroy_surface(struct native native) {
    struct surface *surface = tracker_find_surface(native.system, native.handle);
    if (surface && is_on_display(&surface->native, &native))
        surface->is_destroyed = true;
    sweep();
}

void tracker_destroy_display(const struct window_system *system, void *display) {
    const struct native native = {system, display, NULL};
    for (struct context *context = tracked_contexts; context; context = context->next)
        context->is_destroyed |= is_on_display(&context->native, &native);
    for (struct surface *surface = surfaces; surface; surface = surface->next)
        surface->is_destroyed |= is_on_display(&surface->native, &native);
    sweep();
}
