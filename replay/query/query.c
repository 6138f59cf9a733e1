#include "replay/query/query.h"
#include "core/base/nearest.h"
#include "core/base/text.h"
#include "replay/file/capture_events.h"
#include "replay/player/names.h"
#include <stdarg.h>
#include <string.h>

static const struct query basic_queries[] = {
    {"info", .run = query_info},
    {"check", query_check, .numbers = "tolerance"},
    {"picture", query_picture, "tolerance", .switches = "device difference"},
    {"image", query_image, "texture renderbuffer level layer sample tolerance plane1 plane2",
     "attachment target yuv matrix", .switches = "device difference full_range narrow",
     .others = "part"},
    {"buffer", query_buffer, .numbers = "buffer offset size"},
    {"shader", query_shader, .texts = "stage", .switches = "fixed"},
    {"resources", .run = query_resources},
    {"locate", .run = query_locate},
    {"edits", query_edits, .switches = "careful",
     .others = "skip skip_draws.frame skip_draws.draw skip_draws.last shaders.frame shaders.draw "
               "shaders.call shaders.stage shaders.source shaders.file set.name set.value "
               "set.frame set.draw set.last set.program"},
    {0},
};

static const struct feature *const *features;

static const struct query common_fields = {
    .numbers = "frame draw call", .switches = "histogram progress", .others = "query id"};

static bool is_listed(const char *list, const char *word) {
    return list && !strchr(word, ' ') && word_is_among(word, list);
}

static bool check_fields(struct workspace *workspace, const struct query *query) {
    const char *field;
    const json_t *value;
    json_object_foreach(workspace->request, field, value) {
        if (is_listed(query->numbers, field) &&
            (!json_is_integer(value) || json_integer_value(value) < 0))
            return query_fail(workspace, "\"%s\" must be a whole number, 0 or more.", field);
        if (is_listed(query->texts, field) && !json_is_string(value))
            return query_fail(workspace, "\"%s\" must be a string.", field);
        if (is_listed(query->switches, field) && !json_is_boolean(value))
            return query_fail(workspace, "\"%s\" must be true or false.", field);
    }
    return true;
}

void query_use_features(const struct feature *const *list) {
    features = list;
}

void query_add_features_to_info(struct capture *capture, json_t *info) {
    for (const struct feature *const *feature = features; feature && *feature; feature++) {
        if ((*feature)->add_to_info)
            (*feature)->add_to_info(capture, info);
    }
}

static const struct query *find_in(const struct query *query, const char *name) {
    while (query->name && strcmp(query->name, name) != 0)
        query++;
    return query->name ? query : NULL;
}

static const struct query *find_query(const char *name) {
    const struct query *query = find_in(basic_queries, name);
    for (const struct feature *const *feature = features; !query && feature && *feature; feature++)
        query = find_in((*feature)->queries, name);
    return query;
}

static void append_fields(const struct query *query, struct bytes *fields) {
    const char *const lists[] = {query->numbers, query->texts, query->switches, query->others};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        text_append(fields, " %s", lists[i] ? lists[i] : "");
}

bool query_list_fields(const char *name, struct bytes *fields) {
    const struct query *query = find_query(name);
    if (!query)
        return false;
    append_fields(query, fields);
    append_fields(&common_fields, fields);
    return !fields->failed;
}

static void append_names(const struct query *query, struct bytes *names) {
    for (; query->name; query++)
        text_append(names, " %s", query->name);
}

static json_t *refuse_name(struct workspace *workspace, const char *name) {
    struct bytes names = {0};
    append_names(basic_queries, &names);
    for (const struct feature *const *feature = features; feature && *feature; feature++)
        append_names((*feature)->queries, &names);
    struct name nearest = nearest_name(name, text_of(&names));
    bytes_finish(&names);
    return *nearest.text
               ? query_fail(workspace, "there is no query named \"%s\". Did you mean \"%s\"?", name,
                            nearest.text)
               : query_fail(workspace, "there is no query named \"%s\".", name);
}

static bool needs_calls(const char *name) {
    for (const struct feature *const *feature = features; feature && *feature; feature++) {
        if (is_listed((*feature)->need_no_calls, name))
            return false;
    }
    return strcmp(name, "info") != 0;
}

json_t *query_run(struct workspace *workspace, const char *name, json_t *request) {
    workspace->request = request;
    bytes_resize(&workspace->payload, 0);
    query_fail(workspace, "out of memory.");
    const struct query *query = find_query(name);
    if (!query)
        return refuse_name(workspace, name);
    if (!check_fields(workspace, &common_fields) || !check_fields(workspace, query))
        return NULL;
    if (needs_calls(name) && !capture_has_calls(workspace->capture, &workspace->error))
        return NULL;
    json_t *answer = query->run(workspace);
    if (field_is_true(request, "histogram"))
        query_add_histogram(answer, &workspace->payload);
    /* An error from probing must not be taken for the next replayed call's. */
    if (workspace->player && player_has_context(workspace->player))
        gl_take_error();
    return answer;
}

json_t *query_fail(struct workspace *workspace, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(workspace->error.text, sizeof workspace->error.text, format, arguments);
    va_end(arguments);
    return NULL;
}

bool query_has(const struct workspace *workspace, const char *field) {
    return json_object_get(workspace->request, field);
}

int64_t query_number(const struct workspace *workspace, const char *field, int64_t fallback) {
    return query_has(workspace, field) ? field_integer(workspace->request, field) : fallback;
}

const char *query_text(const struct workspace *workspace, const char *field) {
    return field_text(workspace->request, field);
}

bool query_is_true(const struct workspace *workspace, const char *field) {
    return field_is_true(workspace->request, field);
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
