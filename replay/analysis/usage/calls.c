/* "draws" and "calls", which need no replay unless they search. */
#include "replay/analysis/usage/usage.h"
#include "replay/query/call_data.h"
#include "replay/query/describe.h"
#include "replay/query/query.h"
#include "replay/query/stacks.h"
#include "replay/analysis/usage/search.h"
#include <errno.h>
#include <string.h>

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

static json_t *describe_placed_call(struct workspace *workspace, const struct frame *frame,
                                    uint32_t index, bool with_stack) {
    struct capture *capture = workspace->capture;
    const struct draw *draw = capture_draw_of(capture, index);
    json_t *call = json_pack(
        "{s:I,s:o}", "frame", (json_int_t)frame->number, "draw",
        draw ? json_integer(draw - ARRAY_OF(struct draw, capture->draws) - frame->first_draw)
             : json_null());
    json_object_update_new(call, describe_call(capture, index));
    call_data_describe(call, capture, index, query_is_true(workspace, "data"));
    if (with_stack)
        json_object_set_new(call, "stack",
                            symbols_describe_stack(workspace->symbols, capture, index));
    return call;
}

static bool prepare_symbols(struct workspace *workspace) {
    const char *folder = query_text(workspace, "symbols");
    if (symbols_use_folder(&workspace->symbols, folder))
        return true;
    return query_fail(workspace, "cannot search the folder %s for symbols: %s.",
                      folder ? folder : "",
                      errno == E2BIG ? "it holds over 2 million files" : strerror(errno));
}

static json_t *describe_page(const struct capture *capture, json_t *calls, json_t *next) {
    return json_pack("{s:o,s:o,s:o}", "calls", calls, "next", next, "threads",
                     describe_threads(capture));
}

/* Answers a page at a time, so that memory does not grow with the capture. */
json_t *query_calls(struct workspace *workspace) {
    const struct frame *frame, *end;
    bool with_stacks = query_is_true(workspace, "stacks") || query_has(workspace, "symbols");
    if (!chosen_frames(workspace, &frame, &end) || (with_stacks && !prepare_symbols(workspace)) ||
        !search_begin(workspace))
        return NULL;
    bool shows_own = query_is_true(workspace, "all");
    int64_t first = query_number(workspace, "first", 0),
            room = query_number(workspace, "count", DEFAULT_PAGE);
    json_t *calls = json_array();
    for (; frame < end; frame++) {
        for (int64_t index = first > frame->first_call ? first : frame->first_call;
             index < frame->end_call; index++) {
            if ((capture_call(workspace->capture, (uint32_t)index)->is_own && !shows_own) ||
                !search_matches(workspace, (uint32_t)index))
                continue;
            if (!room--)
                return describe_page(workspace->capture, calls, json_integer(index));
            json_array_append_new(
                calls, describe_placed_call(workspace, frame, (uint32_t)index, with_stacks));
        }
    }
    return describe_page(workspace->capture, calls, json_null());
}
