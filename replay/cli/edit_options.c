#include "replay/cli/edit_options.h"
#include "core/base/frame_list.h"
#include "core/base/message.h"
#include "replay/query/describe.h"
#include "replay/query/unknown_fields.h"
#include "replay/glsl/repair.h"
#include "replay/glsl/source.h"
#include <ctype.h>
#include <errno.h>
#include <string.h>
#include <strings.h>

#define BLANKS " \t\r\n"
/* Linux lets one word of a command line have 128 KiB. */
#define MAX_REMOTE_BYTES 120000

/* -1 if none is there. */
static long long take_number(const char **at) {
    char *end;
    *at += strspn(*at, BLANKS);
    if (!isdigit((unsigned char)**at))
        return -1;
    long long number = strtoll(*at, &end, 10);
    *at = end + strspn(end, BLANKS);
    return number;
}

/* Takes the FRAME: of [FRAME:]DRAW. Without one, `frame` stays as it is. */
static void take_frame(const char **at, long long *frame) {
    const char *rest = *at;
    long long number = take_number(&rest);
    if (number >= 0 && *rest == ':' && isdigit((unsigned char)rest[1 + strspn(rest + 1, BLANKS)])) {
        *frame = number;
        *at = rest + 1;
    }
}

static long long given_frame(const json_t *request) {
    return json_object_get(request, "frame") ? field_integer(request, "frame") : -1;
}

static void add_item(json_t *edits, const char *field, long long frame, json_t *item) {
    if (frame >= 0)
        json_object_set_new(item, "frame", json_integer(frame));
    if (!json_object_get(edits, field))
        json_object_set_new(edits, field, json_array());
    json_array_append_new(json_object_get(edits, field), item);
}

static bool add_skips(json_t *edits, const char *text, long long frame) {
    const char *at = text;
    if (!command_check_commas("--skip-draw", text))
        return false;
    do {
        uint32_t first, last;
        take_frame(&at, &frame);
        if (!frame_list_take_range(&at, &first, &last, NULL)) {
            message("--skip-draw takes draws such as 3, 3,7-9 or 101:3, not '%s'.", text);
            return false;
        }
        add_item(edits, "skip_draws", frame,
                 json_pack("{s:I,s:I}", "draw", (json_int_t)first, "last", (json_int_t)last));
    } while (*(at += strspn(at, ",;" BLANKS)));
    return true;
}

static json_t *read_source(const char *path) {
    FILE *file = fopen(path, "rb");
    char *text = file ? malloc(SOURCE_MAX_BYTES + 1) : NULL;
    size_t size = text ? fread(text, 1, SOURCE_MAX_BYTES + 1, file) : 0;
    json_t *source = NULL;
    /* `jgfx shader --output` keeps whatever ended the program's text. */
    while (size && size <= SOURCE_MAX_BYTES && !text[size - 1])
        size--;
    if (!text || ferror(file))
        message("cannot read %s: %s.", path, strerror(errno));
    else if (size > SOURCE_MAX_BYTES)
        message("%s is larger than the 4 MiB that a shader may have.", path);
    else if (memchr(text, 0, size))
        message("%s is not plain text. If it is UTF-16, save it as UTF-8.", path);
    else
        source = describe_bytes_as_text(text, size);
    if (file)
        fclose(file);
    free(text);
    return source;
}

static GLenum stage_by_ending(const char *path) {
    static const char *const endings[][2] = {
        {"vertex", ".vert .vs .vsh"}, {"control", ".tesc"}, {"evaluation", ".tese"},
        {"geometry", ".geom"},        {"compute", ".comp"},
    };
    const char *ending = strrchr(path, '.');
    for (size_t i = 0; ending && i < COUNT_OF(endings); i++) {
        if (word_is_among(ending, endings[i][1]))
            return stage_named(endings[i][0]);
    }
    return GL_FRAGMENT_SHADER;
}

static bool add_shader(json_t *edits, const char *text, long long frame) {
    const char *at = text, *path = strchr(text, '=');
    char name[16] = "";
    take_frame(&at, &frame);
    long long draw = take_number(&at);
    GLenum stage = 0;
    if (path && at == path)
        stage = stage_by_ending(path);
    else if (path && sscanf(at, ": %15[^= ]", name) == 1)
        stage = stage_named(name);
    if (draw < 0 || !stage || !path[1]) {
        message("--replace-shader takes [FRAME:]DRAW[:STAGE]=FILE, as in 12=new.frag or "
                "101:12:vertex=new.glsl; not '%s'.",
                text);
        return false;
    }
    json_t *source = read_source(++path);
    if (source)
        add_item(edits, "shaders", frame,
                 json_pack("{s:I,s:s,s:o,s:o}", "draw", draw, "stage", stage_name(stage), "source",
                           source, "file", describe_text(path)));
    return source;
}

static json_t *trimmed(const char *start, const char *end) {
    start += strspn(start, BLANKS);
    while (end > start && strchr(BLANKS, end[-1]))
        end--;
    return describe_bytes_as_text(start, end > start ? (size_t)(end - start) : 0);
}

static bool add_value(json_t *edits, const char *text, long long frame) {
    const char *at = text + strspn(text, BLANKS), *value = strchr(text, '='),
               *colon = value ? memrchr(text, ':', (size_t)(value - text)) : NULL;
    bool has_draws = colon || isdigit((unsigned char)*at), is_fine = value && (colon || !has_draws);
    uint32_t first = 0, last = 0;
    char draws[64];
    if (!command_check_commas("--set", text))
        return false;
    if (colon) {
        snprintf(draws, sizeof draws, "%.*s", (int)(colon - text), text);
        at = draws;
        take_frame(&at, &frame);
        is_fine = frame_list_take_range(&at, &first, &last, NULL) && !*at;
        at = colon + 1;
    }
    if (!is_fine || at + strspn(at, BLANKS) >= value) {
        message("--set takes [[FRAME:]DRAW[-LAST]:]NAME=VALUE, as in tint=1,0,0,1 or "
                "12:GL_DEPTH_FUNC=GL_ALWAYS; not '%s'.",
                text);
        return false;
    }
    add_item(edits, "set", frame,
             json_pack("{s:o,s:o,s:o*,s:o*}", "name", trimmed(at, value), "value",
                       trimmed(value + 1, value + strlen(value)), "draw",
                       has_draws ? json_integer(first) : NULL, "last",
                       has_draws ? json_integer(last) : NULL));
    return true;
}

static json_t *parse_edits(const json_t *request) {
    json_error_t error;
    const char *text = field_text(request, "edits");
    text = !text ? "{}" : text + (strncmp(text, "\ufeff", 3) == 0 ? 3 : 0);
    json_t *edits = json_loads(text, 0, &error);
    if (json_is_object(edits))
        return edits;
    message("--edits takes a JSON object, such as {\"skip\":[812]}: %s.",
            edits ? "this is a list" : error.text);
    json_decref(edits);
    return NULL;
}

bool edit_options_gather(json_t *request) {
    json_t *edits = parse_edits(request), *option;
    bool is_fine = edits;
    FOR_EACH (option, request, "skip_draw")
        is_fine = is_fine && add_skips(edits, json_string_value(option), given_frame(request));
    FOR_EACH (option, request, "replace_shader")
        is_fine = is_fine && add_shader(edits, json_string_value(option), given_frame(request));
    FOR_EACH (option, request, "set")
        is_fine = is_fine && add_value(edits, json_string_value(option), given_frame(request));
    char *text = is_fine && json_object_size(edits) ? json_dumps(edits, JSON_COMPACT) : NULL;
    if (text && field_text(request, "on") && strlen(text) > MAX_REMOTE_BYTES) {
        message("the edits have %zu bytes, and --on takes %d. Run jgfx on that machine instead.",
                strlen(text), MAX_REMOTE_BYTES);
        is_fine = false;
    }
    if (text)
        json_object_set_new(request, "edits", json_string(text));
    json_object_del(request, "skip_draw");
    json_object_del(request, "replace_shader");
    json_object_del(request, "set");
    free(text);
    json_decref(edits);
    return is_fine;
}

static bool report_shader(const json_t *shader) {
    const char *file = field_text(shader, "file") ? field_text(shader, "file") : "the new source";
    const json_t *item;
    FOR_EACH (item, shader, "errors") {
        if (field_integer(item, "line"))
            message("%s:%lld: %s", file, (long long)field_integer(item, "line"),
                    field_text(item, "message"));
        else
            message("%s: %s", file, field_text(item, "message"));
    }
    FOR_EACH (item, shader, "unset")
        message("%s: the captured program does not use %s, so the capture has no value for it.",
                file, json_string_value(item));
    if (!field_is_true(shader, "applied"))
        message("%s cannot replace the %s shader of program %lld.", file,
                field_text(shader, "stage"), (long long)field_integer(shader, "program"));
    return field_is_true(shader, "applied");
}

bool edit_options_apply(struct workspace *workspace, json_t *request) {
    if (!field_text(request, "edits"))
        return true;
    json_t *edits = parse_edits(request), *item;
    json_object_set_new(request, "unknown_fields", unknown_fields_name("edits", edits));
    json_t *answer = edits ? command_ask(workspace, "edits", edits) : NULL;
    bool is_fine = answer;
    FOR_EACH (item, answer, "shaders")
        is_fine &= report_shader(item);
    FOR_EACH (item, answer, "set") {
        if (field_text(item, "error"))
            message("%s", field_text(item, "error"));
        is_fine &= field_is_true(item, "applied");
    }
    json_decref(answer);
    json_decref(edits);
    return is_fine;
}
