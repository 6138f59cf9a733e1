#include "core/api/enum_names.h"
#include "enum_groups.h"
#include <stdbool.h>
#include <stdlib.h>

static bool prefers_desktop;

void enum_names_prefer_desktop(void) {
    prefers_desktop = true;
}

static int compare_value(const void *key, const void *item) {
    uint32_t wanted = *(const uint32_t *)key, value = ((const struct enum_name *)item)->value;
    return (wanted > value) - (wanted < value);
}

const char *enum_group_find(const struct enum_group *group, uint32_t value) {
    const struct enum_name *found =
        group ? bsearch(&value, group->names, group->count, sizeof *found, compare_value) : NULL;
    return !found ? NULL : prefers_desktop ? found->desktop_name : found->name;
}

const char *enum_name(const struct enum_group *group, uint32_t value) {
    const char *name = enum_group_find(group, value);
    if (!name)
        name = value ? enum_group_find(&enum_group_gl, value) : "GL_NONE";
    return name;
}

const char *enum_name_egl(uint32_t value) {
    return enum_group_find(&enum_group_egl, value);
}

const char *enum_name_glx(uint32_t value) {
    return value ? enum_group_find(&enum_group_glx, value) : "None";
}
