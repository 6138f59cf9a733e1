#include "interposer/common/loader.h"
#include "core/gl/es1.h"
#include "interposer/common/quiet.h"
#include "interposer/common/stalls.h"
#include <dlfcn.h>
#include <stdatomic.h>

#if defined(__aarch64__)
#define FIRST_GLIBC "GLIBC_2.17"
#else
#define FIRST_GLIBC "GLIBC_2.2.5"
#endif

struct driver_library driver_libraries[MAX_DRIVER_LIBRARIES];
_Atomic size_t driver_library_count;

static _Atomic api_function known_functions[CALL_COUNT];

RUNS_EARLY dlsym_function loader_libc_dlsym(void) {
    static dlsym_function found;
    if (!found)
        found = (dlsym_function)dlvsym(RTLD_NEXT, "dlsym", FIRST_GLIBC);
    return found;
}

void *loader_dlsym(void *handle, const char *name) {
    void *found = loader_libc_dlsym()(handle, name);
    /* Not a tail call, so that RTLD_NEXT counts from this library. */
    __asm__ volatile("");
    return found;
}

const struct driver_library *loader_library_at(uintptr_t address) {
    for (size_t i = 0; i < driver_library_count; i++) {
        if (address >= driver_libraries[i].start && address < driver_libraries[i].end)
            return &driver_libraries[i];
    }
    return NULL;
}

/* The reference is never given back, so that the library outlives the program's dlclose. */
static bool keep_loaded(size_t index) {
    static _Atomic bool is_kept[MAX_DRIVER_LIBRARIES];
    if (is_kept[index])
        return true;
    if (dlopen(driver_libraries[index].path, RTLD_LAZY | RTLD_NOLOAD))
        is_kept[index] = true;
    else
        dlerror();
    return is_kept[index];
}

static api_function find_exported(enum call_id id) {
    for (size_t i = 0; i < driver_library_count; i++) {
        if (driver_libraries[i].functions[id] && keep_loaded(i))
            return driver_libraries[i].functions[id];
    }
    return NULL;
}

api_function loader_known(enum call_id id) {
    return atomic_load_explicit(&known_functions[id], memory_order_relaxed);
}

/* Each window system answers for its own functions. Under GLVND either gives the same GL ones. */
static api_function look_up(const struct call_info *info) {
    bool asks_glx = info->flags & CALL_GLX || (!(info->flags & CALL_EGL) && !loader_has_egl());
    api_function lookup =
        loader_real(asks_glx ? CALL_glXGetProcAddressARB : CALL_eglGetProcAddress);
    return lookup ? ((api_function(*)(const char *))lookup)(info->name) : NULL;
}

api_function loader_real(enum call_id id) {
    api_function found = loader_known(id);
    if (found || call_table[id].flags & CALL_PSEUDO || id == CALL_XCloseDisplay)
        return found;
    found = find_exported(id);
    if (!found && !(call_table[id].flags & CALL_LOOKUP))
        found = look_up(&call_table[id]);
    known_functions[id] = found;
    return found;
}

void loader_offer(enum call_id id, api_function found) {
    api_function unset = NULL;
    atomic_compare_exchange_strong(&known_functions[id], &unset, found);
}

static api_function function_by_name(const char *name) {
    return loader_real(call_find(name)->id);
}

bool loader_has_egl(void) {
    return loader_real(CALL_eglGetProcAddress);
}

void loader_load_gl(void) {
    /* eglGetProcAddress, for the odd extension, would clear the program's EGL error. */
    quiet_keep_egl_error();
    /* An EGL before 1.5 need not give out core functions. The lookup has jgfx notice the library.
     */
    void *library = loader_real(CALL_glClear) ? NULL : dlopen("libGLESv2.so.2", RTLD_LAZY);
    if (library)
        (void)dlsym(library, "glClear");
    bool has_met_es1 = gl_is_adapted_to_es1();
    gl_load(function_by_name);
    stalls_watch_gl();
    if (has_met_es1)
        gl_adapt_to_es1();
}
