/* The place in the capture that a request names, and "locate". */
#include "replay/query/describe.h"
#include "replay/query/query.h"

const struct frame *query_frame(struct workspace *workspace) {
    const struct frame *frames = ARRAY_OF(struct frame, workspace->capture->frames);
    const struct frame *last = frames + ARRAY_COUNT(struct frame, workspace->capture->frames) - 1;
    int64_t number = query_number(workspace, "frame", frames->number),
            call = query_number(workspace, "call", -1);
    const struct frame *frame = call < 0 ? capture_find_frame(workspace->capture, number)
                                : call < NO_CALL
                                    ? capture_frame_of(workspace->capture, (uint32_t)call)
                                    : NULL;
    if (!frame && call >= 0)
        query_fail(workspace, "call %lld is in no frame of %s.", (long long)call,
                   workspace->capture->path);
    else if (!frame)
        query_fail(workspace, "frame %lld is not in %s, whose first is %u and last is %u.",
                   (long long)number, workspace->capture->path, frames->number, last->number);
    return frame;
}

int64_t query_draw_until(const struct capture *capture, const struct frame *frame, uint32_t call) {
    uint32_t low = 0, high = frame->draw_count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (ARRAY_OF(struct draw, capture->draws)[frame->first_draw + middle].call <= call)
            low = middle + 1;
        else
            high = middle;
    }
    return (int64_t)low - 1;
}

static json_t *describe_place(const struct frame *frame, int64_t draw) {
    return json_pack("{s:I,s:o}", "frame", (json_int_t)frame->number, "draw", describe_count(draw));
}

uint32_t query_last_call(struct workspace *workspace, const struct frame *frame) {
    int64_t draw = query_number(workspace, "draw", -1);
    if (draw >= 0 && query_has(workspace, "call"))
        query_fail(workspace, "name a draw or a call, not both.");
    else if (draw < 0)
        return (uint32_t)query_number(workspace, "call", frame->end_call - 1);
    else if (draw < frame->draw_count)
        return ARRAY_OF(struct draw, workspace->capture->draws)[frame->first_draw + draw].call;
    else if (frame->draw_count)
        query_fail(workspace, "frame %u has draws 0 to %u, and no draw %lld.", frame->number,
                   frame->draw_count - 1, (long long)draw);
    else
        query_fail(workspace, "frame %u has no draws.", frame->number);
    return NO_CALL;
}

json_t *query_seek(struct workspace *workspace) {
    const struct frame *frame = query_frame(workspace);
    uint32_t call = frame ? query_last_call(workspace, frame) : NO_CALL;
    if (call == NO_CALL || !query_player(workspace))
        return NULL;
    player_seek(workspace->player, call + 1);
    if (!player_has_context(workspace->player))
        return query_fail(workspace, "frame %u has no GL context there.", frame->number);
    return describe_place(frame, query_number(workspace, "draw", -1));
}

json_t *query_describe_located(struct workspace *workspace, uint32_t call) {
    const struct frame *frame = capture_frame_of(workspace->capture, call);
    int64_t draw = query_draw_until(workspace->capture, frame, call);
    json_t *answer = describe_place(frame, draw);
    json_object_set_new(
        answer, "is_draw",
        json_boolean(
            draw >= 0 &&
            ARRAY_OF(struct draw, workspace->capture->draws)[frame->first_draw + draw].call ==
                call));
    json_object_update_new(answer, describe_call(workspace->capture, call));
    return answer;
}

json_t *query_locate(struct workspace *workspace) {
    const struct frame *frame = query_frame(workspace);
    uint32_t call = frame ? query_last_call(workspace, frame) : NO_CALL;
    return call == NO_CALL ? NULL : query_describe_located(workspace, call);
}
