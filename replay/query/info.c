/* The queries that need no replay: "info", "draws" and "calls". */
#include "replay/query/describe.h"
#include "replay/query/query.h"
#include <string.h>

#define DEFAULT_PAGE 10000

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
    return json_pack(
        "{s:o,s:I,s:I,s:o,s:o,s:o,s:o,s:b,s:o,s:o,s:o,s:o,s:o,s:o}", "file",
        describe_text(capture->path), "bytes", (json_int_t)capture->file_size, "format_version",
        (json_int_t)capture->version, "written_by", describe_text(capture_fact(capture, "jgfx")),
        "time", describe_text(capture_fact(capture, "time")), "command", command, "frame_end",
        describe_text(capture_fact(capture, "frame_end")), "complete",
        complete && strcmp(complete, "yes") == 0, "ending",
        describe_text(capture_fact(capture, "ending")), "fatal_call", describe_fatal_call(capture),
        "device", device, "frames", describe_frames(capture), "saved_objects", objects, "notices",
        query_notices(workspace));
}

/* The request's frame, or all of them. */
static bool chosen_frames(struct workspace *workspace, const struct frame **first,
                          const struct frame **end) {
    *first = query_frame(workspace);
    if (*first)
        *end = *first + (query_has(workspace, "frame")
                             ? 1
                             : ARRAY_COUNT(struct frame, workspace->capture->frames));
    return *first;
}

json_t *query_draws(struct workspace *workspace) {
    const struct frame *frame, *end;
    if (!chosen_frames(workspace, &frame, &end))
        return NULL;
    json_t *draws = json_array();
    for (; frame < end; frame++) {
        for (uint32_t draw = 0; draw < frame->draw_count; draw++)
            json_array_append_new(draws, describe_draw(workspace->capture, frame, draw));
    }
    return json_pack("{s:o}", "draws", draws);
}

static int compare_draw_call(const void *call, const void *draw) {
    uint32_t wanted = *(const uint32_t *)call, found = ((const struct draw *)draw)->call;
    return (wanted > found) - (wanted < found);
}

static json_t *describe_placed_call(struct capture *capture, const struct frame *frame,
                                    uint32_t index) {
    const struct draw *draws =
        frame->draw_count ? ARRAY_OF(struct draw, capture->draws) + frame->first_draw : NULL;
    const struct draw *draw =
        draws ? bsearch(&index, draws, frame->draw_count, sizeof *draws, compare_draw_call) : NULL;
    json_t *call = json_pack("{s:I,s:o}", "frame", (json_int_t)frame->number, "draw",
                             draw ? json_integer(draw - draws) : json_null());
    json_object_update_new(call, describe_call(capture, index));
    return call;
}

/* Answers a page at a time, so that memory does not grow with the capture. */
json_t *query_calls(struct workspace *workspace) {
    const struct frame *frame, *end;
    if (!chosen_frames(workspace, &frame, &end))
        return NULL;
    bool shows_own = json_is_true(json_object_get(workspace->request, "all"));
    int64_t first = query_number(workspace, "first", 0),
            room = query_number(workspace, "count", DEFAULT_PAGE);
    json_t *calls = json_array();
    for (; frame < end; frame++) {
        for (int64_t index = first > frame->first_call ? first : frame->first_call;
             index < frame->end_call; index++) {
            if (capture_call(workspace->capture, (uint32_t)index)->is_own && !shows_own)
                continue;
            if (!room--)
                return json_pack("{s:o,s:I}", "calls", calls, "next", (json_int_t)index);
            json_array_append_new(calls,
                                  describe_placed_call(workspace->capture, frame, (uint32_t)index));
        }
    }
    return json_pack("{s:o,s:n}", "calls", calls, "next");
}
