#include "replay/query/shader_edits.h"
#include "core/base/text.h"
#include "replay/query/describe.h"
#include "replay/player/replacements.h"
#include <ctype.h>
#include <stdio.h>

/* Drivers write "0:12(5): error: ...", "0(12) : error C1008: ..." or "ERROR: 0:12: ...". */
static json_t *describe_error(const char *text, size_t size) {
    char copy[1024], *at = copy, *end;
    long line = 0;
    snprintf(copy, sizeof copy, "%.*s", (int)size, text);
    at += strncmp(at, "ERROR: ", 7) == 0 ? 7 : 0;
    char *mark = at + strspn(at, "0123456789");
    if (mark > at && (*mark == ':' || *mark == '(') && isdigit((unsigned char)mark[1])) {
        line = strtol(mark + 1, &end, 10);
        at = end + strspn(end, "0123456789()");
        at += strspn(at, " :");
    }
    at += strncmp(at, "error: ", 7) == 0 ? 7 : 0;
    return json_pack("{s:o,s:o}", "line", line ? json_integer(line) : json_null(), "message",
                     describe_text(at));
}

static void add_errors(json_t *errors, const struct bytes *log) {
    for (const char *at = text_of(log); *(at += strspn(at, " \r\n"));) {
        size_t size = strcspn(at, "\r\n");
        if (!memmem(at, size, ": warning", 9) && strncmp(at, "WARNING: ", 9) != 0)
            json_array_append_new(errors, describe_error(at, size));
        at += size;
    }
}

json_t *shader_edits_describe(const struct replacement *replacement) {
    json_t *errors = json_array();
    add_errors(errors, &replacement->compile_log);
    add_errors(errors, &replacement->link_log);
    return json_pack("{s:I,s:s,s:I,s:b,s:o,s:o}", "call", (json_int_t)replacement->call, "stage",
                     stage_name(replacement->stage), "program", (json_int_t)replacement->program,
                     "applied", replacement->is_applied, "errors", errors, "unset",
                     describe_names(&replacement->unset));
}

/* The call that an item's place names, or NO_CALL with the error set. */
static uint32_t locate(struct workspace *workspace, json_t *item) {
    json_t *request = workspace->request, *place = query_run(workspace, "locate", item);
    uint32_t call = place ? (uint32_t)field_integer(place, "call") : NO_CALL;
    workspace->request = request;
    json_decref(place);
    return call;
}

static GLenum stage_of(const json_t *item) {
    return stage_named(field_text(item, "stage"));
}

bool shader_edits_check(struct workspace *workspace) {
    json_t *items = json_object_get(workspace->request, "shaders"), *item;
    size_t index;
    if (items && !json_is_array(items))
        return query_fail(workspace, "\"shaders\" must be a list.");
    json_array_foreach(items, index, item) {
        if (!stage_of(item) || !json_is_string(json_object_get(item, "source")))
            return query_fail(
                workspace,
                "item %zu of \"shaders\" needs a \"source\", and a \"stage\": vertex, "
                "control, evaluation, geometry, fragment or compute.",
                index);
        if (locate(workspace, item) == NO_CALL)
            return false;
    }
    return true;
}

/* Stops short of a draw, which may be what the driver cannot run until it is edited. */
static void seek_to_program(struct player *player, uint32_t call) {
    bool is_before = capture_draw_of(player_capture(player), call) && call &&
                     capture_frame_of(player_capture(player), call - 1) ==
                         capture_frame_of(player_capture(player), call);
    player_seek(player, is_before ? call : call + 1);
}

static bool add_replacement(struct workspace *workspace, json_t *item, struct bytes *list) {
    const json_t *source = json_object_get(item, "source");
    struct player *player = workspace->player;
    struct replacement replacement;
    uint32_t call = locate(workspace, item);
    const struct call_info *info = capture_signature(player_capture(player), call)->info;
    seek_to_program(player, call);
    if (info && info->flags & CALL_ACTION && !(info->flags & (CALL_DRAW | CALL_DISPATCH)))
        return query_fail(workspace, "call %u, %s, runs no shader. Name a draw that does.", call,
                          info->name);
    if (!player_has_context(player) ||
        !replacement_init(&replacement, player, stage_of(item), json_string_value(source),
                          json_string_length(source)))
        return query_fail(workspace, "call %u has no %s shader with a source to replace.", call,
                          stage_name(stage_of(item)));
    replacement.call = call;
    bytes_append(list, &replacement, sizeof replacement);
    return !list->failed && !replacement.text.failed;
}

json_t *shader_edits_apply(struct workspace *workspace) {
    struct player *player = workspace->player;
    json_t *items = json_object_get(workspace->request, "shaders"), *item;
    struct bytes list = {0};
    size_t index;
    replacements_set(player, list);
    json_array_foreach(items, index, item) {
        if (!add_replacement(workspace, item, &list)) {
            replacements_finish(&list);
            return NULL;
        }
    }
    replacements_set(player, list);
    json_t *answer = json_array();
    EACH_OF (const struct replacement, replacement, list) {
        bool is_superseded = false;
        EACH_OF (const struct replacement, other, list)
            is_superseded |= other > replacement && other->key == replacement->key;
        if (is_superseded)
            continue;
        seek_to_program(player, replacement->call);
        json_t *described = shader_edits_describe(replacement);
        item = json_array_get(items, (size_t)(replacement - ARRAY_OF(struct replacement, list)));
        json_object_set(described, "file", json_object_get(item, "file"));
        json_array_append_new(answer, described);
    }
    return answer;
}
