/* "info": what a capture holds. It needs no replay. */
#include "replay/query/describe.h"
#include "replay/query/query.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static json_t *describe_frames(const struct capture *capture) {
    json_t *frames = json_array();
    for (size_t i = 0; i < ARRAY_COUNT(struct frame, capture->frames); i++) {
        const struct frame *frame = &ARRAY_OF(struct frame, capture->frames)[i];
        json_array_append_new(
            frames,
            json_pack("{s:I,s:I,s:I,s:i,s:i,s:b,s:b}", "frame", (json_int_t)frame->number, "calls",
                      (json_int_t)frame->program_calls, "draws", (json_int_t)frame->draw_count,
                      "width", frame->width, "height", frame->height, "complete",
                      frame->is_complete, "has_reference", frame->has_reference));
    }
    return frames;
}

/* The last call, if the program ended inside it. */
static json_t *describe_fatal_call(struct capture *capture) {
    const struct call_info *unwritten = capture_fact(capture, "unwritten_call")
                                            ? call_find(capture_fact(capture, "unwritten_call"))
                                            : NULL;
    if (unwritten)
        return json_pack("{s:n,s:s,s:b,s:o}", "call", "name", unwritten->name, "returned", false,
                         "text", json_sprintf("%s(?)", unwritten->name));
    for (size_t index = ARRAY_COUNT(struct stored_call, capture->calls);
         capture_fact(capture, "ending") && index--;) {
        const struct stored_call *call = capture_call(capture, (uint32_t)index);
        if (!call->is_own)
            return call->outputs ? json_null() : describe_call(capture, (uint32_t)index);
    }
    return json_null();
}

/* The last value, which corrects any earlier one. */
static json_t *describe_fact(const struct capture *capture, const char *key) {
    for (size_t i = ARRAY_COUNT(struct fact, capture->facts); i--;) {
        const struct fact *fact = &ARRAY_OF(struct fact, capture->facts)[i];
        if (strcmp(fact->key, key) == 0)
            return describe_text(fact->value);
    }
    return json_null();
}

static json_t *describe_trigger(const struct capture *capture) {
    const char *frame = capture_fact(capture, "trigger_frame");
    const char *time = capture_fact(capture, "trigger_us");
    if (!capture_fact(capture, "trigger"))
        return json_null();
    return json_pack("{s:o,s:o,s:o,s:o}", "kind", describe_fact(capture, "trigger"), "error",
                     describe_fact(capture, "trigger_error"), "frame",
                     frame ? json_integer(strtoll(frame, NULL, 10)) : json_null(), "time_us",
                     time ? json_integer(strtoll(time, NULL, 10)) : json_null());
}

/* A capture has the version of an OpenGL ES 2 or 3 context only in the device's own words. */
static int es_version(const json_t *device) {
    static const char prefix[] = "OpenGL ES ";
    const char *text = field_text(device, "GL_VERSION"), *number = text;
    if (!text || strncmp(text, prefix, strlen(prefix)) != 0)
        return 0;
    number += strlen(prefix);
    return isdigit((unsigned char)number[0]) && number[1] == '.' &&
                   isdigit((unsigned char)number[2])
               ? (number[0] - '0') * 10 + number[2] - '0'
               : 0;
}

static json_t *describe_api(struct context_kind kind) {
    const char *api = profile_is_desktop(kind.profile) ? "OpenGL" : "OpenGL ES",
               *profile = kind.profile == PROFILE_CORE            ? "core"
                          : kind.profile == PROFILE_COMPATIBILITY ? "compatibility"
                                                                  : NULL;
    json_t *version =
        kind.version ? json_sprintf("%d.%d", kind.version / 10, kind.version % 10) : NULL;
    json_t *text = !version ? json_sprintf("%s 2 or 3", api)
                   : profile
                       ? json_sprintf("%s %s, %s profile", api, json_string_value(version), profile)
                       : json_sprintf("%s %s", api, json_string_value(version));
    return json_pack("{s:s,s:o?,s:s?,s:o}", "api", api, "version", version, "profile", profile,
                     "text", text);
}

/* One for each kind of context, in the order of their first use. */
static json_t *describe_apis(struct capture *capture, const json_t *device) {
    json_t *apis = json_array();
    struct decoded_call decoded = {0};
    struct map seen = {0};
    for (uint32_t index = 0; index < ARRAY_COUNT(struct stored_call, capture->calls); index++) {
        const struct call_info *info = capture_signature(capture, index)->info;
        if (!info || info->id != CALL_jgfxContext || !capture_decode(capture, index, 0, &decoded))
            continue;
        struct context_kind kind = capture_context_kind(capture, (uint32_t)decoded.call.args[0].u);
        kind.version = kind.profile == PROFILE_ES ? es_version(device) : kind.version;
        uint64_t key = (uint64_t)kind.version * PROFILE_COUNT + kind.profile + 1;
        if (!map_get(&seen, key) && map_put(&seen, key, true))
            json_array_append_new(apis, describe_api(kind));
    }
    decoded_call_finish(&decoded);
    map_finish(&seen);
    return apis;
}

static json_t *describe_run(const struct capture *capture) {
    return json_pack("{s:o,s:{s:o,s:o,s:o},s:o}", "trigger", describe_trigger(capture), "board",
                     "model", describe_fact(capture, "board"), "compatible",
                     describe_fact(capture, "board_compatible"), "l4t",
                     describe_fact(capture, "l4t"), "output", describe_fact(capture, "output"));
}

json_t *query_info(struct workspace *workspace) {
    struct capture *capture = workspace->capture;
    json_t *command = json_array(), *device = json_object(), *objects = json_object();
    for (size_t i = 0; i < ARRAY_COUNT(struct fact, capture->facts); i++) {
        const struct fact *fact = &ARRAY_OF(struct fact, capture->facts)[i];
        if (strcmp(fact->key, "argument") == 0)
            json_array_append_new(command, describe_text(fact->value));
    }
    for (size_t i = 0; i < ARRAY_COUNT(struct fact, capture->device); i++) {
        const struct fact *fact = &ARRAY_OF(struct fact, capture->device)[i];
        json_object_set_new(device, fact->key, describe_text(fact->value));
    }
    for (int kind = OBJECT_NONE + 1; kind < OBJECT_KIND_COUNT; kind++) {
        if (capture->saved_objects[kind])
            json_object_set_new(objects, object_kind_name(kind),
                                json_integer(capture->saved_objects[kind]));
    }
    const char *complete = capture_fact(capture, "complete");
    json_t *info = json_pack(
        "{s:o,s:I,s:I,s:o,s:o,s:o,s:o,s:b,s:o,s:o,s:o,s:o,s:o,s:o}", "file",
        describe_text(capture->path), "bytes", (json_int_t)capture->file_size, "format_version",
        (json_int_t)capture->version, "written_by", describe_text(capture_fact(capture, "jgfx")),
        "time", describe_text(capture_fact(capture, "time")), "command", command, "frame_end",
        describe_fact(capture, "frame_end"), "complete", complete && strcmp(complete, "yes") == 0,
        "ending", describe_text(capture_fact(capture, "ending")), "fatal_call",
        describe_fatal_call(capture), "device", device, "frames", describe_frames(capture),
        "saved_objects", objects, "notices", query_notices(workspace));
    json_object_set_new(info, "apis", describe_apis(capture, device));
    json_object_set_new(info, "threads", describe_threads(capture));
    json_object_update_new(info, describe_run(capture));
    query_add_features_to_info(capture, info);
    return info;
}
