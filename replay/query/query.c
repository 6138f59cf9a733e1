#include "replay/query/query.h"
#include "replay/names.h"

#include "replay/symbols.h"
#include <stdarg.h>
#include <string.h>

static const struct {
    const char *name;
    json_t *(*run)(struct workspace *workspace);
} queries[] = {
    {"info", query_info},           {"draws", query_draws},         {"calls", query_calls},
    {"check", query_check},         {"picture", query_picture},     {"state", query_state},
    {"image", query_image},         {"buffer", query_buffer},       {"shader", query_shader},
    {"resources", query_resources}, {"profile", query_profile},     {"locate", query_locate},
    {"edits", query_edits},         {"telemetry", query_telemetry}, {"findings", query_findings},
};

static const char *const number_fields[] = {
    "frame", "draw",  "call",   "first",  "count", "texture", "renderbuffer", "buffer",
    "level", "layer", "sample", "offset", "size",  "rounds",  "tolerance"};

static const char *const text_fields[] = {"attachment", "stage", "symbols"};
static const char *const switch_fields[] = {"histogram", "progress",   "careful", "all",
                                            "device",    "difference", "stacks"};

static bool check_fields(struct workspace *workspace, const json_t *request) {
    const json_t *value;
    for (size_t i = 0; i < COUNT_OF(number_fields); i++) {
        if ((value = json_object_get(request, number_fields[i])) &&
            (!json_is_integer(value) || json_integer_value(value) < 0))
            return query_fail(workspace, "\"%s\" must be a whole number, 0 or more.",
                              number_fields[i]);
    }
    for (size_t i = 0; i < COUNT_OF(text_fields); i++) {
        if ((value = json_object_get(request, text_fields[i])) && !json_is_string(value))
            return query_fail(workspace, "\"%s\" must be a string.", text_fields[i]);
    }
    for (size_t i = 0; i < COUNT_OF(switch_fields); i++) {
        if ((value = json_object_get(request, switch_fields[i])) && !json_is_boolean(value))
            return query_fail(workspace, "\"%s\" must be true or false.", switch_fields[i]);
    }
    return true;
}

json_t *query_run(struct workspace *workspace, const char *name, json_t *request) {
    workspace->request = request;
    bytes_resize(&workspace->payload, 0);
    query_fail(workspace, "out of memory.");
    if (!check_fields(workspace, request))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(queries); i++) {
        if (strcmp(queries[i].name, name) != 0)
            continue;
        json_t *answer = queries[i].run(workspace);
        if (json_is_true(json_object_get(request, "histogram")))
            query_add_histogram(answer, &workspace->payload);
        /* An error from probing must not be taken for the next replayed call's. */
        if (workspace->player && workspace->player->context)
            gl_take_error();
        return answer;
    }
    return query_fail(workspace, "there is no query named \"%s\".", name);
}

void workspace_finish(struct workspace *workspace) {
    player_destroy(workspace->player);
    symbols_destroy(workspace->symbols);
    capture_destroy(workspace->capture);
    bytes_finish(&workspace->payload);
}

json_t *query_fail(struct workspace *workspace, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(workspace->problem, sizeof workspace->problem, format, arguments);
    va_end(arguments);
    return NULL;
}

bool query_has(const struct workspace *workspace, const char *field) {
    return json_object_get(workspace->request, field);
}

int64_t query_number(const struct workspace *workspace, const char *field, int64_t fallback) {
    return query_has(workspace, field)
               ? json_integer_value(json_object_get(workspace->request, field))
               : fallback;
}

struct player *query_player(struct workspace *workspace) {
    if (!workspace->player && !(workspace->player = player_create(workspace->capture)))
        query_fail(workspace, "no EGL driver here gives an OpenGL ES 3 context without a window. "
                              "On Debian, install libegl-mesa0 and libgl1-mesa-dri.");
    return workspace->player;
}

bool query_object(struct workspace *workspace, const char *field, enum object_kind kind,
                  GLuint *host_name) {
    int64_t name = query_number(workspace, field, 0);
    *host_name =
        name <= UINT32_MAX ? (GLuint)names_find(workspace->player, kind, (uint64_t)name) : 0;
    if (!*host_name)
        query_fail(workspace,
                   "%s %lld does not exist at that point, or the frames have not used it yet. "
                   "Try a later draw, or capture with --all-resources.",
                   object_kind_name(kind), (long long)name);
    return *host_name;
}
