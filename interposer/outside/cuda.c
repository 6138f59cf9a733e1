/* Sees which GL objects a program hands to CUDA, without linking CUDA.
 *
 * A program that links libcuda or the shared runtime reaches the exported functions below. The
 * runtime, shared or static, finds libcuda's functions by dlsym or by cuGetProcAddress, and gets a
 * slot's wrapper. All of them take up to five integers or pointers and return 0 for success. */
#include "interposer/entry/loader.h"
#include "interposer/outside/outside.h"
#include "interposer/common/session.h"
#include <dlfcn.h>
#include <string.h>

#define CUDA_ERROR_UNKNOWN 999
#define SLOT_COUNT 16
#define PARAMETERS uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d, uintptr_t e

typedef int (*cuda_function)(PARAMETERS);

enum effect {
    REGISTERS_BUFFER, /* resource, buffer, flags */
    REGISTERS_IMAGE,  /* resource, name, target, flags */
    UNMAPS,
    LOOKS_UP, /* name, where to put the function, ... */
};

#define WATCHED_FUNCTIONS(WATCH)                                                                   \
    WATCH(cuGraphicsGLRegisterBuffer, REGISTERS_BUFFER)                                            \
    WATCH(cudaGraphicsGLRegisterBuffer, REGISTERS_BUFFER)                                          \
    WATCH(cuGraphicsGLRegisterImage, REGISTERS_IMAGE)                                              \
    WATCH(cudaGraphicsGLRegisterImage, REGISTERS_IMAGE)                                            \
    WATCH(cuGraphicsUnmapResources, UNMAPS)                                                        \
    WATCH(cuGraphicsUnmapResources_ptsz, UNMAPS)                                                   \
    WATCH(cudaGraphicsUnmapResources, UNMAPS)                                                      \
    WATCH(cuGetProcAddress, LOOKS_UP)                                                              \
    WATCH(cuGetProcAddress_v2, LOOKS_UP)

static const struct watched {
    const char *name;
    enum effect effect;
} watched_functions[] = {
#define WATCH(name, effect) {#name, effect},
    WATCHED_FUNCTIONS(WATCH)
#undef WATCH
};

/* One name can stand for several functions, by version and by kind of default stream. */
static struct slot {
    _Atomic cuda_function real;
    _Atomic enum effect effect;
} slots[SLOT_COUNT];

static _Atomic uint32_t unmap_count;

uint32_t cuda_unmap_count(void) {
    return unmap_count;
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

static void mark(enum object_kind kind, GLuint name) {
    if (!session.channel || !this_thread.context)
        return;
    session_lock();
    const struct outside_object *old = outside_find(kind, name);
    /* An object that has another outside writer too must still be read at each use. */
    struct outside_object *object =
        old && old->source.kind ? NULL
                                : outside_mark(this_thread.context, kind, name,
                                               (struct outside_source){.kind = "cuda"}, false);
    if (object)
        object->is_cuda = true;
    session_unlock();
}

static void *substitute(const char *name, void *found);

static int call_watched(cuda_function real, enum effect effect, PARAMETERS) {
    if (!real)
        return CUDA_ERROR_UNKNOWN;
    /* What CUDA does in GL is the driver's own business. */
    this_thread.depth++;
    int status = real(a, b, c, d, e);
    this_thread.depth--;
    if (effect == UNMAPS)
        unmap_count++;
    else if (!status && effect == LOOKS_UP && b)
        *(void **)b = substitute((const char *)a, *(void **)b);
    else if (!status && !this_thread.depth && effect != LOOKS_UP)
        mark(effect == REGISTERS_BUFFER     ? OBJECT_BUFFER
             : (GLenum)c == GL_RENDERBUFFER ? OBJECT_RENDERBUFFER
                                            : OBJECT_TEXTURE,
             (GLuint)b);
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
EIGHT(DEFINE_SLOT, 0)
EIGHT(DEFINE_SLOT, 1)

static void *substitute(const char *name, void *found) {
    static const cuda_function wrappers[SLOT_COUNT] = {EIGHT(NAME_SLOT, 0) EIGHT(NAME_SLOT, 1)};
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
    /* A program that looks for CUDA must not find jgfx in its place. */
    return substitute(name, found && is_own(found) ? find_real(name, __builtin_return_address(0))
                                                   : found);
}

#define WATCH(name, effect)                                                                        \
    __attribute__((visibility("default"))) int name(PARAMETERS);                                   \
    int name(PARAMETERS) {                                                                         \
        return call_watched((cuda_function)find_real(#name, __builtin_return_address(0)), effect,  \
                            a, b, c, d, e);                                                        \
    }
WATCHED_FUNCTIONS(WATCH)
