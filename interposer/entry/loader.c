#include "interposer/entry/loader.h"
#include "interposer/entry/dispatch.h"
#include "interposer/outside/outside.h"
#include "interposer/common/session.h"
#include "interposer/track/tracker.h"
#include "interposer/record/unsupported.h"
#include <dlfcn.h>
#include <link.h>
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

void *loader_dlsym(void *handle, const char *name) {
    void *found = real_dlsym()(handle, name);
    /* Not a tail call, so that RTLD_NEXT counts from this library. */
    __asm__ volatile("");
    return found;
}

/* RTLD_NEXT comes first, so that other preloaded tools stay in the chain. It misses a library that
 * was opened locally, as a plug-in's is. */
static api_function find_exported(const struct call_info *info, int open_flags) {
    void *found = real_dlsym()(RTLD_NEXT, info->name);
    if (!found) {
        void *library = dlopen(info->flags & CALL_EGL          ? "libEGL.so.1"
                               : info->flags & CALL_GLX_LOOKUP ? "libGLX.so.0"
                                                               : "libGLESv2.so.2",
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
    if (found || call_table[id].flags & CALL_PSEUDO)
        return found;
    found = find_exported(&call_table[id], 0);
    if (!found && id != CALL_eglGetProcAddress) {
        __typeof__(eglGetProcAddress) *lookup =
            (void *)find_exported(&call_table[CALL_eglGetProcAddress], 0);
        found = lookup ? lookup(call_table[id].name) : NULL;
    }
    real_functions[id] = found;
    return found;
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
        return unsupported_wrap_unknown(name, found);
    api_function unset = NULL;
    if (found != dispatch_entries[info->id])
        atomic_compare_exchange_strong(&real_functions[info->id], &unset, found);
    return dispatch_entries[info->id];
}

/* A layer over EGL, such as ANGLE, exports the same names and calls the system's underneath. */
static bool is_system_library(void *function) {
    static const char *const sonames[] = {"libEGL.so.1", "libGLESv2.so.2", "libGL.so.1",
                                          "libOpenGL.so.0", "libGLX.so.0"};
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

static bool is_in_main_program(void *address) {
    Dl_info symbol;
    struct link_map *object = NULL;
    return dladdr1(address, &symbol, (void **)&object, RTLD_DL_LINKMAP) && !object->l_name[0];
}

/* A lookup that found jgfx's own function fails without jgfx unless GL is in the caller's scope,
 * and the program may rely on that. A plug-in's scope holds the GL that it brought along. */
static void *own_entry_if_visible(const struct call_info *info, bool is_from_plugin) {
    bool is_visible =
        (is_from_plugin && find_exported(info, RTLD_NOLOAD)) || real_dlsym()(RTLD_NEXT, info->name);
    return is_visible ? (void *)dispatch_entries[info->id] : NULL;
}

static void *substituting_dlsym(void *handle, const char *name) {
    const struct call_info *info = call_find(name);
    void *found = real_dlsym()(handle, name);
    if ((api_function)found == dispatch_entries[info->id])
        return own_entry_if_visible(info, handle == RTLD_DEFAULT &&
                                              !is_in_main_program(__builtin_return_address(0)));
    return found && is_system_library(found) ? (void *)loader_substitute(name, (api_function)found)
                                             : found;
}

static void *next_after_program(void *handle, const char *name) {
    (void)handle;
    return own_entry_if_visible(call_find(name), false);
}

/* What include/jgfx.h calls. Its numbers never change, and later ones are ignored. */
static void take_program_request(int request, unsigned value) {
    if (request == 1)
        session_trigger(TRIGGER_PROGRAM, value);
    else if (request == 2)
        dispatch_call(&(struct call){.info = &call_table[CALL_jgfxMark]});
}

static void *find_program_entry(void *handle, const char *name) {
    return strcmp(name, "jgfx_program_request") == 0 ? (void *)take_program_request
                                                     : real_dlsym()(handle, name);
}

dlsym_function loader_route_dlsym(void *handle, const char *name, void *caller);

RUNS_EARLY dlsym_function loader_route_dlsym(void *handle, const char *name, void *caller) {
    if (name && handle == RTLD_DEFAULT && name[0] == 'j' && name[1] == 'g' && name[2] == 'f')
        return find_program_entry;
    if (name && handle != RTLD_NEXT && name[0] == 'c' && name[1] == 'u' && cuda_is_watched(name))
        return cuda_dlsym;
    bool may_be_gl =
        name && ((name[0] == 'g' && name[1] == 'l' && name[2] >= 'A' && name[2] <= 'Z') ||
                 (name[0] == 'e' && name[1] == 'g'));
    if (!may_be_gl || this_thread.depth)
        return real_dlsym();
    if (handle != RTLD_NEXT && strcmp(name, "glXSwapBuffers") == 0)
        session_note(SAW_GLX);
    const struct call_info *info = call_find(name);
    if (!info)
        return real_dlsym();
    if (handle != RTLD_NEXT)
        return substituting_dlsym;
    bool is_jgfx_next =
        is_in_main_program(caller) &&
        (api_function)real_dlsym()(RTLD_DEFAULT, name) == dispatch_entries[info->id];
    return is_jgfx_next ? next_after_program : real_dlsym();
}

bool loader_glx_is_current(void) {
    void *(*current_context)(void) =
        (void *(*)(void))real_dlsym()(RTLD_DEFAULT, "glXGetCurrentContext");
    dlerror();
    return current_context && current_context();
}
