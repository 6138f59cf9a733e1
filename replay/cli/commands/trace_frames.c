/* The frames and the general tracks of a trace. */
#include "core/base/message.h"
#include "replay/analysis/frames/tracks.h"
#include "replay/cli/commands/trace.h"
#include "replay/query/describe.h"

/* Above those of the threads. */
#define FIRST_GENERAL_TRACK 1000000

/* Takes the last three references. One of no length is a mark. */
static void put_slice(struct trace *trace, enum process process, json_int_t track, int64_t start,
                      int64_t end, json_t *category, json_t *name, json_t *arguments) {
    json_t *event = json_pack("{s:s,s:o,s:o,s:i,s:I,s:f,s:o*}", "ph", end > start ? "X" : "i",
                              "cat", category, "name", name, "pid", process, "tid", track, "ts",
                              microseconds_of(start), "args", arguments);
    json_object_set_new(event, end > start ? "dur" : "s",
                        end > start ? json_real(microseconds_of(end - start)) : json_string("t"));
    trace_put(trace, event);
}

static void put_frame(struct trace *trace, const struct explainer *explainer,
                      const struct timed_frame *frame) {
    static const char *const left_out[] = {"start_us",     "duration_us", "slowest_calls",
                                           "slowest_draw", "stack",       "other_threads"};
    json_t *described = explain_frame(explainer, frame), *value;
    const char *key;
    void *next;
    for (size_t i = 0; i < COUNT_OF(left_out); i++)
        json_object_del(described, left_out[i]);
    json_object_foreach_safe(described, next, key, value) {
        if (json_is_null(value))
            json_object_del(described, key);
    }
    json_t *sentence = json_incref(json_object_get(described, "sentence"));
    put_slice(trace, PROCESS_FRAMES, PROCESS_FRAMES, frame->start, frame->end,
              json_string(frame_is_chosen(trace->capture, frame) ? "frame" : "earlier_frame"),
              json_sprintf("Frame %u", frame->number), described);
    if (sentence)
        put_slice(trace, PROCESS_FRAMES, FIRST_GENERAL_TRACK - 1, frame->start, frame->end,
                  json_string("slow_frame"), sentence, NULL);
}

void trace_put_frames(struct trace *trace, const struct explainer *explainer,
                      const struct frame *only) {
    trace_name_track(trace, "process_name", PROCESS_FRAMES, PROCESS_FRAMES,
                     json_string("Frames, on the device"));
    trace_name_track(trace, "thread_name", PROCESS_FRAMES, PROCESS_FRAMES,
                     json_string("Swap to swap"));
    trace_name_track(trace, "thread_name", PROCESS_FRAMES, FIRST_GENERAL_TRACK - 1,
                     json_string("Slow frames"));
    EACH_OF (const struct timed_frame, frame, explainer->times.frames) {
        if (!trace->has_failed && (!only || frame->calls == only))
            put_frame(trace, explainer, frame);
    }
}

static json_t *name_general_track(const struct general_track *track) {
    json_t *title = track_title(track),
           *thread = describe_text(track->thread_name ? track->thread_name : "thread"),
           *name = track->tid ? json_sprintf("%s (tid %u): %s", json_string_value(thread),
                                             track->tid, json_string_value(title))
                              : json_incref(title);
    json_decref(title);
    json_decref(thread);
    return name;
}

/* Viewers drop a slice that overlaps another without nesting in it, so each lane is a track. */
void trace_put_general_tracks(struct trace *trace, const struct explainer *explainer,
                              const struct frame *only) {
    const struct timed_frame *frame =
        only ? frame_times_find(&explainer->times, only->number) : NULL;
    json_int_t first_lane = FIRST_GENERAL_TRACK;
    bool has_other_work = false;
    struct tracks tracks;
    trace->has_failed |= !tracks_init(&tracks, &explainer->samples, frame ? frame->start + 1 : 0,
                                      frame ? frame->end : INT64_MAX);
    EACH_OF (const struct general_track, track, tracks.list) {
        enum process process = track->tid ? PROCESS_CPU : PROCESS_OTHER_WORK;
        has_other_work |= !track->tid;
        for (int lane = 0; lane < track->lane_count; lane++)
            trace_name_track(trace, "thread_name", process, first_lane + lane,
                             name_general_track(track));
        for (size_t i = 0; i < track->span_count && !trace->has_failed; i++) {
            const struct track_span *span =
                &ARRAY_OF(struct track_span, tracks.spans)[track->first_span + i];
            put_slice(trace, process, first_lane + span->lane, span->start, span->end,
                      describe_text(track->kind), describe_text(span->name),
                      track_span_details(&tracks, span));
        }
        first_lane += track->lane_count;
    }
    if (has_other_work)
        trace_name_track(trace, "process_name", PROCESS_OTHER_WORK, PROCESS_OTHER_WORK,
                         json_string("Other work on the device"));
    if (tracks.left_out)
        message("%zu spans are left out, for having too many tracks or overlapping too much.",
                tracks.left_out);
    json_t *problems = tracks_describe_problems(trace->capture);
    for (size_t i = 0; i < json_array_size(problems); i++)
        message("on the device, %s", json_string_value(json_array_get(problems, i)));
    json_decref(problems);
    tracks_finish(&tracks);
}
