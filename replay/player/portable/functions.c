#include "core/gl/quirks.h"
#include "replay/player/portability.h"
#include "replay/player/host.h"
#include <string.h>

static const struct {
    enum call_id id;
    const char *name;
} providers[] = {
#include "providers.inc"
};

/* By the canonical call. */
static api_function functions[CALL_COUNT];

static bool is_offered(const char *provider) {
    static const char prefix[] = "GL_ES_VERSION_";
    /* It is emulated then. */
    if (strstr(provider, "multisampled_render_to_texture") &&
        quirk_is_present(QUIRK_IMPLICIT_SAMPLES_CRASH))
        return false;
    if (strncmp(provider, prefix, sizeof prefix - 1) != 0)
        return gl_has_extension(provider);
    const char *version = provider + sizeof prefix - 1;
    return gl_integer(GL_MAJOR_VERSION) * 10 + gl_integer(GL_MINOR_VERSION) >=
           (version[0] - '0') * 10 + version[2] - '0';
}

static uintptr_t raise_error(void) {
    gl.Enable(GL_NONE);
    return 0;
}

static api_function lookup_offered(const char *name) {
    api_function function = functions_find(call_find(name));
    return function ? function : (api_function)raise_error;
}

void host_load_functions(api_function (*lookup)(const char *name)) {
    gl_load(lookup);
    for (size_t i = 0; i < COUNT_OF(providers); i++) {
        const struct call_info *info = &call_table[providers[i].id];
        bool is_wanted = !functions[info->canonical] || info->id == info->canonical;
        api_function function =
            is_wanted && is_offered(providers[i].name) ? lookup(info->name) : NULL;
        if (function)
            functions[info->canonical] = function;
    }
    gl_load(lookup_offered);
}

api_function functions_find(const struct call_info *info) {
    return functions[info->canonical];
}
