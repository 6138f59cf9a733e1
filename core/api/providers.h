/* Which versions and extensions offer each GL call. */
#pragma once
#include "core/api/call.h"

enum provider_api {
    API_GLES2,
    API_GL,
    API_GLES1
};

struct provider {
    uint16_t id; /* enum call_id */
    uint8_t api;
    uint8_t version; /* as in struct context_kind, or 0 for an extension */
    const char *name;
};

/* By API. Within one, versions come before extensions, and each one's calls stand together. */
extern const struct provider providers[];
extern const size_t provider_count;

static inline enum provider_api provider_api_of(enum gl_profile profile) {
    return profile == PROFILE_ES ? API_GLES2 : profile == PROFILE_ES1 ? API_GLES1 : API_GL;
}
