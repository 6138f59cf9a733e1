/* The notices that every answer carries. */
#include "replay/query/describe.h"
#include "replay/query/query.h"

static json_t *describe_draws(const struct capture *capture, const struct stored_notice *notice) {
    const struct draw *draws = ARRAY_OF(struct draw, capture->draws);
    json_t *list = json_array();
    for (uint32_t i = 0; i < notice->draw_count && i < NOTICE_MAX_DRAWS; i++) {
        const struct frame *frame = capture_frame_of(capture, notice->draws[i]);
        const struct draw *draw = capture_draw_of(capture, notice->draws[i]);
        if (frame && draw)
            json_array_append_new(list,
                                  json_pack("{s:I,s:I}", "frame", (json_int_t)frame->number, "draw",
                                            (json_int_t)(draw - draws - frame->first_draw)));
    }
    return list;
}

static void add_notices(json_t *list, const struct capture *capture, const struct notices *notices,
                        const char *origin) {
    for (size_t i = 0; i < ARRAY_COUNT(struct stored_notice, notices->list); i++) {
        const struct stored_notice *notice = &ARRAY_OF(struct stored_notice, notices->list)[i];
        const struct frame *frame = capture_frame_of(capture, notice->call);
        json_array_append_new(
            list, json_pack("{s:o,s:o,s:s,s:o,s:o,s:o,s:I}", "code", describe_text(notice->code),
                            "message", describe_text(notice->message), "origin", origin, "frame",
                            frame ? json_integer(frame->number) : json_null(), "call",
                            frame ? json_integer(notice->call) : json_null(), "draws",
                            describe_draws(capture, notice), "draw_count",
                            (json_int_t)notice->draw_count));
    }
    if (notices->has_overflowed)
        json_array_append_new(list, json_pack("{s:s,s:s,s:s,s:n,s:n,s:[],s:i}", "code", "more",
                                              "message", "further notices are left out", "origin",
                                              origin, "frame", "call", "draws", "draw_count", 0));
}

json_t *query_notices(const struct workspace *workspace) {
    json_t *list = json_array();
    add_notices(list, workspace->capture, &workspace->capture->notices, "capture");
    if (workspace->player)
        add_notices(list, workspace->capture, player_notices(workspace->player), "replay");
    return list;
}
