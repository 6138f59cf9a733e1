/* Names for GL, EGL and GLX enums, from the registry. */
#pragma once
#include <stddef.h>
#include <stdint.h>

struct enum_name {
    uint32_t value;
    const char *name, *desktop_name;
};

/* Sorted by value. */
struct enum_group {
    const struct enum_name *names;
    size_t count;
};

/* From now on this process names values as desktop OpenGL does: GL_QUADS, and not GL_QUADS_EXT. */
void enum_names_prefer_desktop(void);
/* NULL if `group` is NULL or has no such value. */
const char *enum_group_find(const struct enum_group *group, uint32_t value);
/* Looks in `group`, which may be NULL, then among the values that have one name everywhere. */
const char *enum_name(const struct enum_group *group, uint32_t value);
const char *enum_name_egl(uint32_t value);
const char *enum_name_glx(uint32_t value);
