/* The notices that every answer carries. */
#include "replay/query/describe.h"
#include "replay/query/query.h"

static void add_notices(json_t *list, const struct capture *capture, const struct notices *notices,
                        const char *origin) {
    for (size_t i = 0; i < ARRAY_COUNT(struct stored_notice, notices->list); i++) {
        const struct stored_notice *notice = &ARRAY_OF(struct stored_notice, notices->list)[i];
        const struct frame *frame = capture_frame_of(capture, notice->call);
        json_array_append_new(
            list, json_pack("{s:o,s:o,s:s,s:o,s:o}", "code", describe_text(notice->code), "message",
                            describe_text(notice->message), "origin", origin, "frame",
                            frame ? json_integer(frame->number) : json_null(), "call",
                            frame ? json_integer(notice->call) : json_null()));
    }
    if (notices->has_overflowed)
        json_array_append_new(list, json_pack("{s:s,s:s,s:s,s:n,s:n}", "code", "more", "message",
                                              "further notices are left out", "origin", origin,
                                              "frame", "call"));
}

json_t *query_notices(const struct workspace *workspace) {
    json_t *list = json_array();
    add_notices(list, workspace->capture, &workspace->capture->notices, "capture");
    if (workspace->player)
        add_notices(list, workspace->capture, &workspace->player->notices, "replay");
    return list;
}
