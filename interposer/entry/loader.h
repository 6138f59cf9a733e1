/* Finds the driver's functions, and hands the program jgfx's in their place. */
#pragma once
#include "core/api/call.h"
#include <EGL/egl.h>
#include <EGL/eglext.h>

/* The driver's function, or NULL if it has none. */
api_function loader_real(enum call_id id);
/* The driver's function if it has been looked up already. */
api_function loader_known(enum call_id id);
/* What the program gets for `name`, which the driver resolved to `found`. */
api_function loader_substitute(const char *name, api_function found);
/* The C library's dlsym. */
void *loader_dlsym(void *handle, const char *name);
/* Fills `gl`. */
void loader_load_gl(void);
bool loader_glx_is_current(void);

/* The driver's EGL function, with its type: REAL_EGL(QueryAPI)(). */
#define REAL_EGL(name) ((__typeof__(egl##name) *)loader_real(CALL_egl##name))
