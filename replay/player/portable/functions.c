/* The host's function for each call, under whichever of its names a kind of context offers. */
#include "core/api/providers.h"
#include "core/gl/block.h"
#include "core/gl/quirks.h"
#include "replay/player/host.h"
#include "replay/player/portability.h"
#include <string.h>

static struct function_table {
    bool is_filled;
    api_function by_canonical[CALL_COUNT];
    struct gl_api own;
} tables[PROFILE_COUNT], *current = tables;

static bool is_offered(const struct provider *provider, int version) {
    /* It is emulated then. */
    if (strstr(provider->name, "multisampled_render_to_texture") &&
        quirk_is_present(QUIRK_IMPLICIT_SAMPLES_CRASH))
        return false;
    return provider->version ? provider->version <= version : gl_has_extension(provider->name);
}

static uintptr_t raise_error(void) {
    gl.Enable(GL_NONE);
    return 0;
}

static api_function lookup_offered(const char *name) {
    api_function function = functions_find(call_find(name));
    return function ? function : (api_function)raise_error;
}

static void fill_table(api_function (*lookup)(const char *name), enum provider_api api) {
    int version = gl_context_kind().version;
    const char *provider = "";
    bool offers = false;
    for (const struct provider *row = providers; row < providers + provider_count; row++) {
        const struct call_info *info = &call_table[row->id];
        if (row->api != api)
            continue;
        if (strcmp(row->name, provider) != 0)
            offers = is_offered(row, version);
        provider = row->name;
        api_function *slot = &current->by_canonical[info->canonical];
        api_function function =
            offers && (!*slot || info->id == info->canonical) ? lookup(info->name) : NULL;
        if (function)
            *slot = function;
    }
}

static void begin_and_end(GLenum mode, GLsizei count, GLsizeiptr size, const void *calls,
                          GLuint list) {
    const struct call block = {
        &call_table[CALL_glBeginEnd],
        .args = {{mode}, {.i = count}, {.i = size}, {.p = (void *)calls}, {list}},
        .sizes[3] = size > 0 ? (size_t)size : 0};
    if (!block_draw(&block, functions_find))
        raise_error();
}

void host_load_functions(api_function (*lookup)(const char *name), enum gl_profile profile) {
    current = &tables[profile];
    if (!current->is_filled) {
        gl_load(lookup);
        fill_table(lookup, provider_api_of(profile));
        if (current->by_canonical[CALL_glBegin])
            current->by_canonical[CALL_glBeginEnd] = (api_function)begin_and_end;
        gl_load(lookup_offered);
        current->own = gl;
        current->is_filled = true;
    }
    gl = current->own;
}

api_function functions_find(const struct call_info *info) {
    return current->by_canonical[info->canonical];
}
