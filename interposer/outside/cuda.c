/* Sees which GL objects a program hands to CUDA, without linking CUDA.
 *
 * A program that links libcuda or the shared runtime reaches the exported functions below. The
 * runtime, shared or static, finds libcuda's functions by dlsym or by cuGetProcAddress, and gets a
 * slot's wrapper. All of them take up to five integers or pointers and return 0 for success. */
#include "interposer/common/loader.h"
#include "interposer/outside/outside.h"
#include "interposer/common/session.h"
#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <string.h>

#define CUDA_ERROR_UNKNOWN 999
#define SLOT_COUNT 64
#define PARAMETERS uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d, uintptr_t e

typedef int (*cuda_function)(PARAMETERS);

enum cuda_effect {
    REGISTERS_BUFFER, /* resource, buffer, flags */
    REGISTERS_IMAGE,  /* resource, name, target, flags */
    REGISTERS_OBJECT, /* buffer */
    MAPS,
    ENDS_WORK,     /* what CUDA was to write may be there now */
    UNMAPS,        /* count, resources; ends work too, as does the next */
    UNMAPS_OBJECT, /* buffer */
    LOOKS_UP,      /* name, where to put the function, ... */
};

#define WATCHED_FUNCTIONS(WATCH)                                                                   \
    WATCH(cuGraphicsGLRegisterBuffer, REGISTERS_BUFFER)                                            \
    WATCH(cudaGraphicsGLRegisterBuffer, REGISTERS_BUFFER)                                          \
    WATCH(cuGraphicsGLRegisterImage, REGISTERS_IMAGE)                                              \
    WATCH(cudaGraphicsGLRegisterImage, REGISTERS_IMAGE)                                            \
    WATCH(cuGLRegisterBufferObject, REGISTERS_OBJECT)                                              \
    WATCH(cudaGLRegisterBufferObject, REGISTERS_OBJECT)                                            \
    WATCH(cuGraphicsMapResources, MAPS)                                                            \
    WATCH(cuGraphicsMapResources_ptsz, MAPS)                                                       \
    WATCH(cudaGraphicsMapResources, MAPS)                                                          \
    WATCH(cuGLMapBufferObject, MAPS)                                                               \
    WATCH(cuGLMapBufferObject_v2, MAPS)                                                            \
    WATCH(cuGLMapBufferObject_v2_ptds, MAPS)                                                       \
    WATCH(cuGLMapBufferObjectAsync, MAPS)                                                          \
    WATCH(cuGLMapBufferObjectAsync_v2, MAPS)                                                       \
    WATCH(cuGLMapBufferObjectAsync_v2_ptsz, MAPS)                                                  \
    WATCH(cudaGLMapBufferObject, MAPS)                                                             \
    WATCH(cudaGLMapBufferObjectAsync, MAPS)                                                        \
    WATCH(cuGraphicsUnmapResources, UNMAPS)                                                        \
    WATCH(cuGraphicsUnmapResources_ptsz, UNMAPS)                                                   \
    WATCH(cudaGraphicsUnmapResources, UNMAPS)                                                      \
    WATCH(cuGLUnmapBufferObject, UNMAPS_OBJECT)                                                    \
    WATCH(cuGLUnmapBufferObjectAsync, UNMAPS_OBJECT)                                               \
    WATCH(cudaGLUnmapBufferObject, UNMAPS_OBJECT)                                                  \
    WATCH(cudaGLUnmapBufferObjectAsync, UNMAPS_OBJECT)                                             \
    WATCH(cuGraphicsUnregisterResource, ENDS_WORK)                                                 \
    WATCH(cuGLUnregisterBufferObject, ENDS_WORK)                                                   \
    WATCH(cuCtxSynchronize, ENDS_WORK)                                                             \
    WATCH(cuCtxSynchronize_v2, ENDS_WORK)                                                          \
    WATCH(cuStreamSynchronize, ENDS_WORK)                                                          \
    WATCH(cuStreamSynchronize_ptsz, ENDS_WORK)                                                     \
    WATCH(cuEventSynchronize, ENDS_WORK)                                                           \
    WATCH(cuStreamQuery, ENDS_WORK)                                                                \
    WATCH(cuStreamQuery_ptsz, ENDS_WORK)                                                           \
    WATCH(cuEventQuery, ENDS_WORK)                                                                 \
    WATCH(cuGetProcAddress, LOOKS_UP)                                                              \
    WATCH(cuGetProcAddress_v2, LOOKS_UP)

static const struct watched {
    const char *name;
    enum cuda_effect effect;
} watched_functions[] = {
#define WATCH(name, effect) {#name, effect},
    WATCHED_FUNCTIONS(WATCH)
#undef WATCH
};

/* One name can stand for several functions, by version and by kind of default stream. */
static struct slot {
    _Atomic cuda_function real;
    _Atomic enum cuda_effect effect;
} slots[SLOT_COUNT];

static _Atomic uint32_t map_count, ended_work_count;

uint32_t cuda_map_count(void) {
    return map_count;
}

uint32_t cuda_ended_work_count(void) {
    return ended_work_count;
}

static const struct watched *find_watched(const char *name) {
    for (size_t i = 0; name && i < COUNT_OF(watched_functions); i++) {
        if (strcmp(name, watched_functions[i].name) == 0)
            return &watched_functions[i];
    }
    return NULL;
}

bool cuda_is_watched(const char *name) {
    return find_watched(name);
}

/* `resource` is where CUDA has put its handle, if it has one. */
static void mark(enum object_kind kind, GLuint name, const void *const *resource) {
    if (resource)
        handover_register(*resource, kind, name);
    if (!session.channel || !this_thread.context)
        return;
    session_lock();
    struct outside_object *object = outside_find(kind, name);
    if (!object || !object->source.kind)
        object = outside_mark(this_thread.context, kind, name,
                              (struct outside_source){.kind = "cuda"}, false);
    if (object)
        object->is_registered = true;
    session_unlock();
}

/* A map is a flush: CUDA starts from what GL has drawn. Under the lock, so that no other thread is
 * reading an object that CUDA is about to take. */
static void before_map(void) {
    session_lock();
    if (session.is_recording)
        outside_learn_drawn();
    map_count++;
    session_unlock();
}

static void *substitute(const char *name, void *found);

static int call_watched(cuda_function real, enum cuda_effect effect, PARAMETERS) {
    if (!real)
        return CUDA_ERROR_UNKNOWN;
    /* What CUDA does in GL is the driver's own business. */
    bool is_programs = !this_thread.depth++;
    if (is_programs && effect == MAPS && session.is_recording)
        before_map();
    else if (effect == MAPS)
        map_count++;
    int status = real(a, b, c, d, e);
    this_thread.depth--;
    if (status)
        return status;
    if (effect == ENDS_WORK || effect == UNMAPS || effect == UNMAPS_OBJECT)
        ended_work_count++;
    if (is_programs && effect == UNMAPS)
        handover_note_resources((const void *const *)b, (int)a);
    else if (is_programs && effect == UNMAPS_OBJECT)
        handover_note_object(OBJECT_BUFFER, (GLuint)a);
    else if (effect == LOOKS_UP && b)
        *(void **)b = substitute((const char *)a, *(void **)b);
    else if (is_programs && effect == REGISTERS_IMAGE)
        mark((GLenum)c == GL_RENDERBUFFER ? OBJECT_RENDERBUFFER : OBJECT_TEXTURE, (GLuint)b,
             (const void *const *)a);
    else if (is_programs && effect == REGISTERS_BUFFER)
        mark(OBJECT_BUFFER, (GLuint)b, (const void *const *)a);
    else if (is_programs && effect == REGISTERS_OBJECT)
        mark(OBJECT_BUFFER, (GLuint)a, NULL);
    return status;
}

#define EIGHT(EACH, high)                                                                          \
    EACH(high, 0)                                                                                  \
    EACH(high, 1)                                                                                  \
    EACH(high, 2) EACH(high, 3) EACH(high, 4) EACH(high, 5) EACH(high, 6) EACH(high, 7)
#define DEFINE_SLOT(high, low)                                                                     \
    static int call_slot_##high##low(PARAMETERS) {                                                 \
        const struct slot *slot = &slots[(high)*8 + (low)];                                        \
        return call_watched(slot->real, slot->effect, a, b, c, d, e);                              \
    }
#define NAME_SLOT(high, low) call_slot_##high##low,
#define ALL_SLOTS(EACH)                                                                            \
    EIGHT(EACH, 0)                                                                                 \
    EIGHT(EACH, 1)                                                                                 \
    EIGHT(EACH, 2) EIGHT(EACH, 3) EIGHT(EACH, 4) EIGHT(EACH, 5) EIGHT(EACH, 6) EIGHT(EACH, 7)
ALL_SLOTS(DEFINE_SLOT)

static void *substitute(const char *name, void *found) {
    static const cuda_function wrappers[SLOT_COUNT] = {ALL_SLOTS(NAME_SLOT)};
    const struct watched *watched = found ? find_watched(name) : NULL;
    for (size_t i = 0; watched && i < SLOT_COUNT; i++) {
        cuda_function held = NULL;
        if ((void *)wrappers[i] == found)
            break;
        if (atomic_compare_exchange_strong(&slots[i].real, &held, (cuda_function)found) ||
            (void *)held == found) {
            slots[i].effect = watched->effect;
            return (void *)wrappers[i];
        }
    }
    return found;
}

static bool is_own(void *function) {
    Dl_info own, other;
    return dladdr((void *)is_own, &own) && dladdr(function, &other) &&
           own.dli_fbase == other.dli_fbase;
}

/* RTLD_NEXT misses the CUDA that a locally opened plug-in brought along. */
static void *find_real(const char *name, void *caller) {
    void *found = loader_dlsym(RTLD_NEXT, name);
    Dl_info module;
    void *handle = !found && dladdr(caller, &module)
                       ? dlopen(module.dli_fname, RTLD_LAZY | RTLD_NOLOAD)
                       : NULL;
    if (handle) {
        found = loader_dlsym(handle, name);
        dlclose(handle);
    }
    return found && !is_own(found) ? found : NULL;
}

void *cuda_dlsym(void *handle, const char *name) {
    void *found = loader_dlsym(handle, name);
    /* A program that looks for CUDA must not find jgfx in its place. The last lookup is there to
     * fail, so that dlerror has something to say. */
    if (found && is_own(found) && !(found = find_real(name, __builtin_return_address(0))))
        return loader_dlsym(RTLD_NEXT, name);
    return substitute(name, found);
}

struct search {
    const char *prefix;
    char path[PATH_MAX];
};

static int match_library(struct dl_phdr_info *library, size_t size, void *data) {
    struct search *search = data;
    const char *slash = strrchr(library->dlpi_name, '/');
    (void)size;
    if (!slash || strncmp(slash + 1, search->prefix, strlen(search->prefix)) != 0)
        return 0;
    return snprintf(search->path, sizeof search->path, "%s", library->dlpi_name);
}

/* After a tail call, the caller's address names some other module than the one that links CUDA. */
static void *find_linked(const char *name, void *caller, void *_Atomic *kept) {
    bool is_runtime = strncmp(name, "cuda", 4) == 0;
    struct search search = {.prefix = is_runtime ? "libcudart" : "libcuda.so"};
    void *found = find_real(name, caller);
    /* Plug-ins may each bring a runtime. There is one driver, and the handle keeps it loaded. */
    void *library = (!found || !is_runtime) && dl_iterate_phdr(match_library, &search)
                        ? dlopen(search.path, RTLD_LAZY | RTLD_NOLOAD)
                        : NULL;
    if (library && !found)
        found = loader_dlsym(library, name);
    if (library && !is_runtime)
        *kept = found;
    return found;
}

#define WATCH(name, effect)                                                                        \
    __attribute__((visibility("default"))) int name(PARAMETERS);                                   \
    int name(PARAMETERS) {                                                                         \
        static void *_Atomic kept;                                                                 \
        void *real = kept ? kept : find_linked(#name, __builtin_return_address(0), &kept);         \
        return call_watched((cuda_function)real, effect, a, b, c, d, e);                           \
    }
WATCHED_FUNCTIONS(WATCH)
