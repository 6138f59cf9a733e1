/* The program's dlsym. Most lookups go straight on to the C library's, since the symbol tables
 * already lead to jgfx. */
#include "interposer/common/loader.h"
#include "interposer/common/session.h"
#include "interposer/entry/dispatch.h"
#include "interposer/record/hiding.h"
#include "interposer/entry/redirect.h"
#include "interposer/outside/outside.h"
#include "interposer/pipeline/pipeline.h"
#include "interposer/track/tracker.h"
#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdio.h>
#include <string.h>

/* A namespace that holds jgfx is never freed, and glibc has room for about ten. */
#define MAX_NAMESPACES 4
#define MAX_NAMESPACES_WITHOUT_GL 2

static bool namespace_has_gl(const struct link_map *object) {
    while (object->l_prev)
        object = object->l_prev;
    while (object && !strstr(object->l_name, "libEGL.so") && !strstr(object->l_name, "libGLX.so"))
        object = object->l_next;
    return object;
}

/* NULL on failure. glibc uses it as the library's handle too. */
static struct link_map *own_object(void) {
    Dl_info unused;
    struct link_map *own = NULL;
    dladdr1((void *)own_object, &unused, (void **)&own, RTLD_DL_LINKMAP);
    return own;
}

/* A namespace of dlmopen has no preloads and a driver of its own, so it is given its own copy of
 * this library, which takes part in the capture as another process would. */
static void follow_into_namespace(void *handle) {
    static _Atomic int count;
    Lmid_t space = LM_ID_BASE, own_space = LM_ID_BASE;
    struct link_map *object, *own;
    if (dlinfo(handle, RTLD_DI_LMID, &space) != 0 || space == LM_ID_BASE ||
        dlinfo(handle, RTLD_DI_LINKMAP, &object) != 0 || !(own = own_object()) ||
        dlinfo(own, RTLD_DI_LMID, &own_space) != 0 || space == own_space)
        return;
    void *copy = dlmopen(space, own->l_name, RTLD_NOW | RTLD_NOLOAD);
    bool has_gl = namespace_has_gl(object);
    if (!copy && count < (has_gl ? MAX_NAMESPACES : MAX_NAMESPACES_WITHOUT_GL)) {
        count++;
        copy = dlmopen(space, own->l_name, RTLD_NOW);
    }
    api_function redirect = copy ? (api_function)loader_dlsym(copy, "__gmon_start__") : NULL;
    if (redirect)
        redirect();
    else if (has_gl)
        session_report_obstacle(OBSTACLE_NAMESPACE, program_invocation_name);
}

/* A name that a layer has too is left as it was in the system's library, for the layer to find. */
static void *substituting_dlsym(void *handle, const char *name) {
    void *found = loader_dlsym(handle, name);
    /* A program that asks dladdr which library has its GL is told of this one. */
    if (!found && handle == own_object())
        found = loader_dlsym(RTLD_DEFAULT, name);
    return loader_library_at((uintptr_t)found) ? (void *)dispatch_entries[call_find(name)->id]
                                               : found;
}

static void *failing_dlsym(void *handle, const char *name) {
    char absent[256];
    snprintf(absent, sizeof absent, "%.200s (hidden by jgfx-capture)", name);
    return loader_dlsym(handle, absent);
}

/* What include/jgfx.h calls. Its numbers never change, and later ones are ignored. */
static void take_program_request(int request, unsigned value) {
    if (request == 1)
        session_trigger(TRIGGER_PROGRAM, value);
    else if (request == 2)
        dispatch_call(&(struct call){.info = &call_table[CALL_jgfxMark]});
}

static void *find_program_entry(void *handle, const char *name) {
    return strcmp(name, "jgfx_program_request") == 0  ? (void *)take_program_request
           : strcmp(name, "jgfx_program_range") == 0  ? (void *)pipeline_take_range
           : strcmp(name, INJECTION_HOST_SYMBOL) == 0 ? (void *)&pipeline_host
                                                      : loader_dlsym(handle, name);
}

static dlsym_function route_gl_lookup(void *handle, const char *name, void *caller) {
    if (handle == RTLD_NEXT || this_thread.depth || loader_library_at((uintptr_t)caller))
        return loader_libc_dlsym();
    if (driver_library_count && hiding_covers_function(name))
        return failing_dlsym;
    return handle != RTLD_DEFAULT && call_find(name) ? substituting_dlsym : loader_libc_dlsym();
}

/* entry.S jumps to what this returns. */
dlsym_function lookup_route(void *handle, const char *name, void *caller);

RUNS_EARLY dlsym_function lookup_route(void *handle, const char *name, void *caller) {
    if (!name)
        return loader_libc_dlsym();
    /* Allocators and sanitizers ask for RTLD_NEXT at times when little else is safe. */
    if (redirect_has_started && handle != RTLD_NEXT) {
        redirect_before_lookup(is_gl_name(name));
        if (handle != RTLD_DEFAULT)
            follow_into_namespace(handle);
    }
    if (handle == RTLD_DEFAULT && name[0] == 'j' && name[1] == 'g' && name[2] == 'f')
        return find_program_entry;
    if (handle != RTLD_NEXT && name[0] == 'c' && name[1] == 'u' && cuda_is_watched(name))
        return cuda_dlsym;
    return is_gl_name(name) ? route_gl_lookup(handle, name, caller) : loader_libc_dlsym();
}
