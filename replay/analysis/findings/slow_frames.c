#include "replay/analysis/findings/slow_frames.h"
#include "replay/analysis/frames/explain.h"
#include "replay/query/describe.h"

#define MAX_SLOW_FRAMES 20
/* A busy machine gives any program some slower frames, which are no fault of its own. */
#define PLAIN_STUTTER (200 * TICKS_IN_MILLISECOND)

static bool is_worth_finding(const struct frame_times *times, const struct timed_frame *frame) {
    return capture_fact(times->capture, "slow_us") ||
           frame_own_time(frame) - frame->parts[PART_WAITED] - frame->waited_in_gl -
                   frame_times_percentile(times, 50) >=
               PLAIN_STUTTER;
}

static json_t *describe_finding(struct capture *capture, const json_t *slow) {
    uint32_t call = (uint32_t)field_integer(slow, "call");
    const struct frame *frame = capture_frame_of(capture, call);
    const struct draw *draw = capture_draw_of(capture, call);
    json_t *described = describe_call(capture, call), *text = json_object_get(described, "text");
    /* The program's own time lies between calls, and the one after it is only where to look. */
    bool blames = !field_is(slow, "cause", "program");
    json_t *finding =
        json_pack("{s:s,s:s,s:O,s:I,s:o,s:I,s:O?,s:o,s:O?,s:b,s:n,s:i,s:[],s:O}", "code",
                  "slow_frame", "severity", "performance", "message",
                  json_object_get(slow, "sentence"), "frame", (json_int_t)frame->number, "draw",
                  describe_count(
                      draw ? draw - ARRAY_OF(struct draw, capture->draws) - frame->first_draw : -1),
                  "call", (json_int_t)call, "call_text", text, "blame",
                  describe_count(blames ? (int64_t)call : -1), "blame_text", blames ? text : NULL,
                  "set_before_capture", false, "object", "count", 1, "further", "cause",
                  json_object_get(slow, "cause"));
    json_decref(described);
    return finding;
}

void findings_add_slow_frames(struct workspace *workspace, json_t *answer) {
    const struct explainer *explainer = explainer_get(workspace);
    if (!explainer)
        return;
    json_t *list = json_object_get(answer, "findings"),
           *all = explain_slow_in_request(workspace, explainer, MAX_SLOW_FRAMES), *slow;
    size_t place = 0, index;
    /* What was measured goes before what may only be slow. */
    while (place < json_array_size(list) &&
           !field_is(json_array_get(list, place), "severity", "performance"))
        place++;
    json_array_foreach(all, index, slow) {
        const struct timed_frame *frame =
            frame_times_find(&explainer->times, (uint32_t)field_integer(slow, "frame"));
        if (frame && is_worth_finding(&explainer->times, frame))
            json_array_insert_new(list, place++, describe_finding(workspace->capture, slow));
    }
    json_decref(all);
}
