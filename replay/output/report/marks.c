/* What the author of a report adds to the capture. A zip's copy is no more trusted than the rest.
 */
#include "replay/query/describe.h"
#include "replay/output/report/report.h"
#include <stdlib.h>
#include <string.h>

#define MAX_NOTE 65536
#define MAX_BOOKMARKS 10000

static bool is_call(const struct capture *capture, const json_t *call) {
    json_int_t number = json_is_integer(call) ? json_integer_value(call) : -1;
    return number >= 0 && number < NO_CALL && capture_frame_of(capture, (uint32_t)number);
}

static bool is_coordinate(const json_t *value) {
    return json_is_integer(value) && json_integer_value(value) >= 0 &&
           json_integer_value(value) < PLAYER_MAX_SIDE;
}

static json_t *describe_pixel(const json_t *from) {
    json_t *x = json_object_get(from, "x"), *y = json_object_get(from, "y");
    return is_coordinate(x) && is_coordinate(y) ? json_pack("{s:O,s:O}", "x", x, "y", y)
                                                : json_null();
}

static int compare_calls(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

/* In rising order, each once. */
static json_t *describe_bookmarks(const struct capture *capture, const json_t *from) {
    uint32_t calls[MAX_BOOKMARKS];
    size_t count = 0;
    const json_t *call;
    json_t *list = json_array();
    FOR_EACH (call, from, "bookmarks") {
        if (count < MAX_BOOKMARKS && is_call(capture, call))
            calls[count++] = (uint32_t)json_integer_value(call);
    }
    qsort(calls, count, sizeof *calls, compare_calls);
    for (size_t i = 0; i < count; i++) {
        if (!i || calls[i] != calls[i - 1])
            json_array_append_new(list, json_integer(calls[i]));
    }
    return list;
}

static json_t *describe_saved(const struct capture *capture, const json_t *saved) {
    json_t *call = json_object_get(saved, "call");
    return json_pack("{s:s?,s:o,s:O?,s:o}", "note", field_text(saved, "note"), "bookmarks",
                     describe_bookmarks(capture, saved), "call",
                     is_call(capture, call) ? call : NULL, "pixel",
                     describe_pixel(json_object_get(saved, "pixel")));
}

json_t *marks_describe(struct capture *capture) {
    const char *text = capture->report;
    json_error_t error;
    if (!text)
        return json_null();
    json_t *saved = json_loads(text + (strncmp(text, "\ufeff", 3) == 0 ? 3 : 0), 0, &error),
           *marks = describe_saved(capture, saved);
    if (!saved)
        json_object_set_new(marks, "problem",
                            json_sprintf("the note and the bookmarks are lost: line %d of the "
                                         "zip's report.json is not JSON",
                                         error.line));
    json_decref(saved);
    return marks;
}

static bool check_request(struct workspace *workspace) {
    const json_t *request = workspace->request, *call,
                 *bookmarks = json_object_get(request, "bookmarks");
    if (json_string_length(json_object_get(request, "note")) > MAX_NOTE)
        return query_fail(workspace,
                          "the note is longer than 64 KiB. Put the rest in the tracker.");
    if (bookmarks && (!json_is_array(bookmarks) || json_array_size(bookmarks) > MAX_BOOKMARKS))
        return query_fail(workspace, "the bookmarks must be a list of at most %d calls.",
                          MAX_BOOKMARKS);
    FOR_EACH (call, request, "bookmarks") {
        if (!is_call(workspace->capture, call))
            return query_fail(workspace,
                              "bookmark %lld is not a call in a frame of %s. jgfx calls numbers "
                              "them.",
                              (long long)json_integer_value(call), workspace->capture->path);
    }
    if ((query_has(workspace, "x") || query_has(workspace, "y")) &&
        !(is_coordinate(json_object_get(request, "x")) &&
          is_coordinate(json_object_get(request, "y"))))
        return query_fail(workspace, "a pixel needs an x and a y from 0 to %d.",
                          PLAYER_MAX_SIDE - 1);
    return true;
}

/* A frame alone stands for its last draw, as in the inspector. */
static uint32_t requested_call(struct workspace *workspace) {
    const struct frame *frame = query_frame(workspace);
    if (frame && frame->draw_count && !query_has(workspace, "draw") &&
        !query_has(workspace, "call"))
        return ARRAY_OF(struct draw,
                        workspace->capture->draws)[frame->first_draw + frame->draw_count - 1]
            .call;
    return frame ? query_last_call(workspace, frame) : NO_CALL;
}

json_t *marks_requested(struct workspace *workspace) {
    const json_t *request = workspace->request;
    bool has_place = query_has(workspace, "frame") || query_has(workspace, "draw") ||
                     query_has(workspace, "call");
    uint32_t call = has_place ? requested_call(workspace) : 0;
    if (call == NO_CALL || !check_request(workspace))
        return NULL;
    json_t *marks = workspace->capture->report ? marks_describe(workspace->capture)
                                               : describe_saved(workspace->capture, NULL);
    const char *note = field_text(request, "note");
    json_object_del(marks, "problem");
    if (note)
        json_object_set_new(marks, "note", *note ? describe_text(note) : json_null());
    if (query_has(workspace, "bookmarks"))
        json_object_set_new(marks, "bookmarks", describe_bookmarks(workspace->capture, request));
    if (has_place)
        json_object_set_new(marks, "call", json_integer(call));
    if (query_has(workspace, "x"))
        json_object_set_new(marks, "pixel", describe_pixel(request));
    return marks;
}
