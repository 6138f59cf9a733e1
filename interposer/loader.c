#include "interposer/loader.h"
#include "interposer/dispatch.h"
#include "interposer/session.h"
#include "interposer/tracker.h"
#include <dlfcn.h>
#include <string.h>

#if defined(__aarch64__)
#define FIRST_GLIBC "GLIBC_2.17"
#else
#define FIRST_GLIBC "GLIBC_2.2.5"
#endif

typedef void *(*dlsym_function)(void *handle, const char *name);

static _Atomic api_function real_functions[CALL_COUNT];

/* Sanitizer runtimes call dlsym before they are ready to check anything. */
#define RUNS_EARLY __attribute__((no_sanitize("address", "thread", "undefined")))

RUNS_EARLY static dlsym_function real_dlsym(void) {
    static dlsym_function found;
    if (!found)
        found = (dlsym_function)dlvsym(RTLD_NEXT, "dlsym", FIRST_GLIBC);
    return found;
}

/* RTLD_NEXT comes first, so that other preloaded tools stay in the chain. It misses a library that
 * was opened locally, as a plug-in's is. */
static api_function find_exported(const struct call_info *info, int open_flags) {
    void *found = real_dlsym()(RTLD_NEXT, info->name);
    if (!found) {
        void *library = dlopen(info->flags & CALL_EGL ? "libEGL.so.1" : "libGLESv2.so.2",
                               RTLD_LAZY | open_flags);
        found = library ? real_dlsym()(library, info->name) : NULL;
    }
    dlerror();
    return (api_function)found == dispatch_entries[info->id] ? NULL : (api_function)found;
}

api_function loader_known(enum call_id id) {
    return atomic_load_explicit(&real_functions[id], memory_order_relaxed);
}

api_function loader_real(enum call_id id) {
    api_function found = loader_known(id);
    if (found)
        return found;
    found = find_exported(&call_table[id], 0);
    if (!found && id != CALL_eglGetProcAddress) {
        __typeof__(eglGetProcAddress) *lookup =
            (void *)find_exported(&call_table[CALL_eglGetProcAddress], 0);
        found = lookup ? lookup(call_table[id].name) : NULL;
    }
    return real_functions[id] = found;
}

static api_function real_by_name(const char *name) {
    return loader_real(call_find(name)->id);
}

void loader_load_gl(void) {
    /* eglGetProcAddress, for the odd extension, would clear the program's EGL error. */
    tracker_keep_egl_error();
    gl_load(real_by_name);
}

api_function loader_substitute(const char *name, api_function found) {
    const struct call_info *info = name && found ? call_find(name) : NULL;
    if (!info || info->flags & CALL_PSEUDO)
        return found;
    api_function unset = NULL;
    if (found != dispatch_entries[info->id])
        atomic_compare_exchange_strong(&real_functions[info->id], &unset, found);
    return dispatch_entries[info->id];
}

/* A layer over EGL, such as ANGLE, exports the same names and calls the system's underneath. */
static bool is_system_library(void *function) {
    static const char *const sonames[] = {"libEGL.so.1", "libGLESv2.so.2", "libGL.so.1",
                                          "libOpenGL.so.0"};
    Dl_info symbol;
    bool is_system = false;
    if (!dladdr(function, &symbol))
        return false;
    void *owner = dlopen(symbol.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
    for (size_t i = 0; owner && !is_system && i < COUNT_OF(sonames); i++) {
        void *library = dlopen(sonames[i], RTLD_LAZY | RTLD_NOLOAD);
        is_system = library == owner;
        if (library)
            dlclose(library);
    }
    /* A system library's reference is kept, so that it outlives the program's dlclose. */
    if (owner && !is_system)
        dlclose(owner);
    dlerror();
    return is_system;
}

static void *substituting_dlsym(void *handle, const char *name) {
    const struct call_info *info = call_find(name);
    void *found = real_dlsym()(handle, name);
    if ((api_function)found == dispatch_entries[info->id]) {
        /* Without jgfx this lookup fails unless GL is loaded, and the program may rely on that. */
        return find_exported(info, RTLD_NOLOAD) ? found : real_dlsym()(RTLD_NEXT, name);
    }
    return found && is_system_library(found) ? (void *)loader_substitute(name, (api_function)found)
                                             : found;
}

dlsym_function loader_route_dlsym(void *handle, const char *name);

RUNS_EARLY dlsym_function loader_route_dlsym(void *handle, const char *name) {
    bool may_be_gl =
        name && ((name[0] == 'g' && name[1] == 'l') || (name[0] == 'e' && name[1] == 'g'));
    if (!may_be_gl || handle == RTLD_NEXT || this_thread.depth)
        return real_dlsym();
    if (strcmp(name, "glXSwapBuffers") == 0)
        session_note(SAW_GLX);
    return call_find(name) ? substituting_dlsym : real_dlsym();
}

bool loader_glx_is_current(void) {
    void *(*current_context)(void) =
        (void *(*)(void))real_dlsym()(RTLD_DEFAULT, "glXGetCurrentContext");
    dlerror();
    return current_context && current_context();
}
