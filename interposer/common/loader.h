/* The driver's own functions, and the libraries that they are found in. */
#pragma once
#include "core/api/call.h"
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <limits.h>

/* Sanitizer runtimes call dlsym before they are ready to check anything. */
#define RUNS_EARLY __attribute__((no_sanitize("address", "thread", "undefined")))

#define MAX_DRIVER_LIBRARIES 16

struct driver_library {
    char path[PATH_MAX];
    uintptr_t start, end; /* where it was last seen; empty once it has been unloaded */
    const char *soname;   /* NULL for a layer, which may call the system's libraries by name */
    bool is_preloaded, is_glvnd;
    _Atomic api_function functions[CALL_COUNT]; /* what it exported before jgfx took the names */
};

/* In the order of loading. entry/redirect.c fills them. */
extern struct driver_library driver_libraries[MAX_DRIVER_LIBRARIES];
extern _Atomic size_t driver_library_count;

const struct driver_library *loader_library_at(uintptr_t address);
/* The driver's function, or NULL if it has none. */
api_function loader_real(enum call_id id);
/* The driver's function if it has been looked up already. */
api_function loader_known(enum call_id id);
/* Takes what one of the program's lookups gave as the driver's function, unless one is known. */
void loader_offer(enum call_id id, api_function found);
/* A program that draws through GLX may never load it. */
bool loader_has_egl(void);
/* Fills `gl`. */
void loader_load_gl(void);

typedef void *(*dlsym_function)(void *handle, const char *name);

dlsym_function loader_libc_dlsym(void);
/* The C library's dlsym, with RTLD_NEXT counted from this library. */
void *loader_dlsym(void *handle, const char *name);

/* The driver's EGL function, with its type: REAL_EGL(QueryAPI)(). */
#define REAL_EGL(name) ((__typeof__(egl##name) *)loader_real(CALL_egl##name))
