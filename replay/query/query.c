#include "replay/query/query.h"
#include "replay/names.h"
#include "replay/query/describe.h"
#include <stdarg.h>
#include <string.h>

static const struct {
    const char *name;
    json_t *(*run)(struct workspace *workspace);
} queries[] = {
    {"info", query_info},           {"draws", query_draws},     {"calls", query_calls},
    {"check", query_check},         {"picture", query_picture}, {"state", query_state},
    {"image", query_image},         {"buffer", query_buffer},   {"shader", query_shader},
    {"resources", query_resources}, {"profile", query_profile}, {"telemetry", query_telemetry},
};

static const char *const number_fields[] = {
    "frame", "draw",  "first",  "count",  "texture", "renderbuffer", "buffer",
    "level", "layer", "sample", "offset", "size",    "rounds",       "tolerance"};

static const char *const text_fields[] = {"attachment", "stage", "symbols"};
static const char *const switch_fields[] = {"all", "device", "difference", "stacks"};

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
        /* An error from probing must not be taken for the next replayed call's. */
        if (workspace->player && workspace->player->context)
            gl_take_error();
        return answer;
    }
    return query_fail(workspace, "there is no query named \"%s\".", name);
}

void workspace_finish(struct workspace *workspace) {
    player_destroy(workspace->player);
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

const struct frame *query_frame(struct workspace *workspace) {
    const struct frame *frames = ARRAY_OF(struct frame, workspace->capture->frames);
    const struct frame *last = frames + ARRAY_COUNT(struct frame, workspace->capture->frames) - 1;
    int64_t number = query_number(workspace, "frame", frames->number);
    const struct frame *frame = capture_find_frame(workspace->capture, number);
    if (!frame)
        query_fail(workspace, "frame %lld is not in %s, whose first is %u and last is %u.",
                   (long long)number, workspace->capture->path, frames->number, last->number);
    return frame;
}

json_t *query_seek(struct workspace *workspace) {
    const struct frame *frame = query_frame(workspace);
    int64_t draw = query_number(workspace, "draw", -1);
    if (!frame || !query_player(workspace))
        return NULL;
    if (draw >= frame->draw_count) {
        return frame->draw_count
                   ? query_fail(workspace, "frame %u has draws 0 to %u, and no draw %lld.",
                                frame->number, frame->draw_count - 1, (long long)draw)
                   : query_fail(workspace, "frame %u has no draws.", frame->number);
    }
    uint32_t end =
        draw < 0
            ? frame->end_call
            : ARRAY_OF(struct draw, workspace->capture->draws)[frame->first_draw + draw].call + 1;
    player_seek(workspace->player, end);
    if (!workspace->player->context)
        return query_fail(workspace, "frame %u has no GL context there.", frame->number);
    return json_pack("{s:I,s:o}", "frame", (json_int_t)frame->number, "draw",
                     draw < 0 ? json_null() : json_integer(draw));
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
