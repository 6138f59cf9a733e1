/* "frames": how long each frame took on the device, and why the slow ones did. It needs no replay.
 *
 * With "packed", the payload has a little-endian row of "row_bytes" for each frame. It begins with
 * a float64 start and duration and five float32 parts, in microseconds. Five int32 follow: the
 * frame, its first call and the one after its last (or -1), the cause (a part's index, or -1), and
 * whether it was slow. */
#include "replay/analysis/frames/explain.h"
#include "replay/analysis/frames/stalls.h"
#include "replay/analysis/frames/tracks.h"
#include "replay/query/describe.h"
#include <stdlib.h>

/* Four hours at 60 frames a second. */
#define MAX_LISTED 1000000
#define SLOW_IN_INFO 20
#define SLOW_IN_PACKED 2000

/* A row of the payload, as the top of this file describes it. */
struct packed_frame {
    double start_us, duration_us;
    float parts_us[PART_JGFX + 1];
    uint32_t frame;
    int32_t first_call, end_call, cause, is_slow;
};

static void pack(const struct frame_times *times, struct bytes *payload) {
    EACH_OF (const struct timed_frame, frame, times->frames) {
        struct packed_frame row = {microseconds_of(frame->start),
                                   microseconds_of(frame->end - frame->start),
                                   .frame = frame->number,
                                   .first_call =
                                       frame->calls ? (int32_t)frame->calls->first_call : -1,
                                   .end_call = frame->calls ? (int32_t)frame->calls->end_call : -1,
                                   .cause = frame->cause == PART_NONE ? -1 : (int32_t)frame->cause,
                                   .is_slow = frame->is_slow};
        for (enum part part = 0; part <= PART_JGFX; part++)
            row.parts_us[part] = (float)microseconds_of(frame->parts[part]);
        bytes_append(payload, &row, sizeof row);
    }
}

static json_t *list_frames(struct workspace *workspace, const struct explainer *explainer) {
    const struct frame_times *times = &explainer->times;
    int64_t wanted = query_number(workspace, "frame", -1);
    bool only_slow = query_is_true(workspace, "only_slow");
    if (wanted > UINT32_MAX || (wanted >= 0 && !frame_times_find(times, (uint32_t)wanted)))
        return query_fail(workspace, "%s does not hold the time of frame %lld.",
                          workspace->capture->path, (long long)wanted);
    if (wanted < 0 && (only_slow ? times->slow_count
                                 : ARRAY_COUNT(struct timed_frame, times->frames)) > MAX_LISTED)
        return query_fail(workspace,
                          "%s holds over %d such frames, too many to list. Try --only-slow, with a "
                          "higher --slow.",
                          workspace->capture->path, MAX_LISTED);
    json_t *chosen = json_array(), *earlier = json_array();
    EACH_OF (const struct timed_frame, frame, times->frames) {
        if ((wanted < 0 || frame->number == wanted) && (!only_slow || frame->is_slow))
            json_array_append_new(frame_is_chosen(times->capture, frame) ? chosen : earlier,
                                  explain_frame(explainer, frame));
    }
    return json_pack("{s:o,s:o}", "frames", chosen, "earlier", earlier);
}

static json_t *query_frames(struct workspace *workspace) {
    const struct explainer *explainer = explainer_get(workspace);
    if (!explainer)
        return NULL;
    json_t *answer;
    if (query_is_true(workspace, "packed")) {
        pack(&explainer->times, &workspace->payload);
        answer = workspace->payload.failed
                     ? NULL
                     : json_pack("{s:i,s:o}", "row_bytes", (int)sizeof(struct packed_frame), "slow",
                                 explain_slowest(explainer, SLOW_IN_PACKED, false));
    } else {
        answer = list_frames(workspace, explainer);
    }
    const char *sampling = capture_fact(workspace->capture, "sampling");
    if (answer)
        json_object_update_new(
            answer,
            json_pack("{s:o,s:b,s:o,s:o,s:o}", "summary", explain_summary(&explainer->times),
                      "sampled", sampling != NULL, "sampling_problem",
                      describe_text(sampling && strcmp(sampling, "yes") != 0 ? sampling : NULL),
                      "track_problems", tracks_describe_problems(workspace->capture), "notices",
                      query_notices(workspace)));
    return answer;
}

/* The frame that the capture was made for. */
static json_t *describe_focus(const struct capture *capture) {
    size_t count = ARRAY_COUNT(struct frame, capture->frames);
    const char *trigger = capture_fact(capture, "trigger_frame"),
               *after = capture_fact(capture, "frames_after");
    if (!count)
        return json_null();
    const struct frame *first = ARRAY_OF(struct frame, capture->frames), *last = first + count - 1,
                       *focus = capture_fact(capture, "ending") && !trigger ? last : NULL;
    if (trigger)
        focus = capture_find_frame(capture, strtoll(trigger, NULL, 10));
    else if (!focus && after)
        focus =
            capture_find_frame(capture, (int64_t)last->number - (uint32_t)strtoul(after, NULL, 10));
    return json_integer(focus ? focus->number : first->number);
}

static void add_to_info(struct capture *capture, json_t *info) {
    struct explainer explainer = {0};
    struct symbols *symbols = NULL;
    json_t *times =
        symbols_use_folder(&symbols, NULL) && explainer_init(&explainer, capture, symbols, 0)
            ? explain_summary(&explainer.times)
            : NULL;
    if (times)
        json_object_set_new(times, "slow", explain_slowest(&explainer, SLOW_IN_INFO, true));
    json_object_update_new(info, json_pack("{s:o?,s:o,s:o}", "frame_times", times, "stalls",
                                           stalls_describe_capture(&explainer.times), "focus_frame",
                                           describe_focus(capture)));
    explainer_finish(&explainer);
    symbols_destroy(symbols);
}

static const struct query queries[] = {
    {"frames", query_frames, "slow_us", "symbols", .switches = "packed only_slow"},
    {0},
};

const struct feature frames_feature = {queries, add_to_info, .need_no_calls = "frames"};
