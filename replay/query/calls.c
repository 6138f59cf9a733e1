/* "draws" and "calls", which need no replay. */
#include "replay/query/describe.h"
#include "replay/query/query.h"

#define DEFAULT_PAGE 10000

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
