/* "timeline": when the calls ran on the device, and what else did. It needs no replay.
 *
 * The payload has each track's spans in order, little-endian and of "span_bytes" each, which a
 * later version may lengthen. A span begins with a float64 start and a float32 length in
 * microseconds, and three int32: call, draw (or -1) and name (an index into "texts", or -1). Each
 * row of a general track is a track here. Its spans have no call, and their text is the name and
 * then a line for each detail. */
#include "core/base/duration.h"
#include "core/base/text.h"
#include "replay/analysis/frames/explain.h"
#include "replay/analysis/frames/tracks.h"
#include "replay/query/describe.h"
#include "replay/analysis/timing/queries.h"
#include "replay/analysis/timing/spans.h"

/* Of a longer capture, only the frames nearest to the request's are given. */
#define MAX_CALLS 1000000
#define MAX_SPANS_WITH_DETAILS 200000
#define MAX_STACK_LINES 12

/* A span in the payload, as the top of this file describes it. */
struct packed_span {
    double start_us;
    float duration_us;
    int32_t call, draw, name;
};

struct track {
    enum span_kind kind;
    uint32_t thread;
    struct bytes spans;
};

struct timeline {
    const struct capture *capture;
    struct bytes tracks;
    struct map numbers; /* from a kind and a thread to 1 + its track */
    struct map names;   /* from a signature to 1 + its place in `texts` */
    json_t *texts;
    json_t *text_numbers; /* of those of general spans */
};

static int32_t name_of(struct timeline *timeline, uint32_t call) {
    uint32_t signature = capture_call(timeline->capture, call)->signature;
    if (!map_get(&timeline->names, signature)) {
        json_array_append_new(timeline->texts,
                              describe_text(capture_signature(timeline->capture, call)->name));
        map_put(&timeline->names, signature, json_array_size(timeline->texts));
    }
    return (int32_t)map_get(&timeline->names, signature) - 1;
}

static void add_span(const struct span *span, void *data) {
    struct timeline *timeline = data;
    struct track fresh = {.kind = span->kind,
                          .thread = span->kind == SPAN_DEVICE ? 0 : span->thread};
    uint64_t key = (uint64_t)fresh.kind << 32 | fresh.thread;
    if (!map_get(&timeline->numbers, key)) {
        bytes_append(&timeline->tracks, &fresh, sizeof fresh);
        timeline->tracks.failed |=
            !map_put(&timeline->numbers, key, ARRAY_COUNT(struct track, timeline->tracks));
    }
    if (timeline->tracks.failed)
        return;
    struct packed_span packed = {span->start, (float)span->duration, (int32_t)span->call,
                                 span->draw, name_of(timeline, span->call)};
    bytes_append(
        &ARRAY_OF(struct track, timeline->tracks)[map_get(&timeline->numbers, key) - 1].spans,
        &packed, sizeof packed);
}

/* Each thread's calls and then jgfx's time on it; the GPU last. */
static int compare_tracks(const void *left, const void *right) {
    const struct track *a = left, *b = right;
    if (a->thread != b->thread && a->kind != SPAN_DEVICE && b->kind != SPAN_DEVICE)
        return a->thread < b->thread ? -1 : 1;
    return (int)a->kind - (int)b->kind;
}

static json_t *move_tracks(struct timeline *timeline, struct bytes *payload) {
    static const char *const kinds[] = {
        [SPAN_CALL] = "calls", [SPAN_JGFX] = "jgfx", [SPAN_DEVICE] = "device_gpu"};
    struct track *tracks = ARRAY_OF(struct track, timeline->tracks);
    size_t count = ARRAY_COUNT(struct track, timeline->tracks);
    json_t *list = json_array();
    if (count)
        qsort(tracks, count, sizeof *tracks, compare_tracks);
    for (size_t i = 0; i < count; i++) {
        struct track *track = &tracks[i];
        json_array_append_new(
            list, json_pack("{s:s,s:o,s:I}", "kind", kinds[track->kind], "thread",
                            track->kind == SPAN_DEVICE ? json_null() : json_integer(track->thread),
                            "spans", (json_int_t)ARRAY_COUNT(struct packed_span, track->spans)));
        bytes_append(payload, track->spans.data, track->spans.size);
        payload->failed |= track->spans.failed;
        bytes_finish(&track->spans);
    }
    payload->failed |= timeline->tracks.failed;
    return list;
}

static void append_details(struct bytes *text, json_t *details) {
    const char *key;
    json_t *value, *line;
    json_object_foreach(details, key, value) {
        if (json_is_real(value))
            text_append(text, "\n%.*s: %s", (int)strlen(key) - 3, key,
                        duration_text(json_real_value(value)).text);
        else if (json_is_integer(value))
            text_append(text, "\n%s: %lld", key, (long long)json_integer_value(value));
    }
    if (field_is_true(details, "unfinished"))
        text_append(text, "\nIt had not ended when the recording did.");
    if (field_text(details, "state"))
        text_append(text,
                    field_is(details, "state", "running") ? "\nRunning in:" : "\nBlocked in:");
    FOR_EACH (line, details, "stack") {
        if (line_index < MAX_STACK_LINES)
            text_append(text, "\n  %.200s", json_string_value(line));
    }
    json_decref(details);
}

/* Its name, and then a line for each detail. */
static int32_t text_of_span(struct timeline *timeline, const struct tracks *tracks,
                            const struct track_span *span) {
    struct bytes text = {0};
    text_append(&text, "%.*s", (int)strcspn(span->name, "\n"), span->name);
    if (json_array_size(timeline->texts) < MAX_SPANS_WITH_DETAILS)
        append_details(&text, track_span_details(tracks, span));
    json_t *number = json_object_get(timeline->text_numbers, text_of(&text));
    json_int_t index =
        number ? json_integer_value(number) : (json_int_t)json_array_size(timeline->texts);
    if (!number) {
        json_object_set_new_nocheck(timeline->text_numbers, text_of(&text), json_integer(index));
        json_array_append_new(timeline->texts, describe_text(text_of(&text)));
    }
    bytes_finish(&text);
    return (int32_t)index;
}

static int compare_rows(const void *left, const void *right) {
    const struct track_span *a = left, *b = right;
    return a->row != b->row       ? a->row - b->row
           : a->start != b->start ? (a->start > b->start) - (a->start < b->start)
                                  : (a->end > b->end) - (a->end < b->end);
}

/* Each row of a general track is a track of the answer. */
static void add_general_track(struct timeline *timeline, const struct tracks *tracks,
                              const struct general_track *track, json_t *list,
                              struct bytes *payload) {
    struct track_span *span = ARRAY_OF(struct track_span, tracks->spans) + track->first_span,
                      *end = span + track->span_count;
    qsort(span, track->span_count, sizeof *span, compare_rows);
    for (int row = 0; row < track->row_count; row++) {
        json_int_t count = 0;
        for (; span < end && span->row == row; span++, count++)
            bytes_append(payload,
                         &(struct packed_span){microseconds_of(span->start),
                                               (float)microseconds_of(span->end - span->start), -1,
                                               -1, text_of_span(timeline, tracks, span)},
                         sizeof(struct packed_span));
        json_array_append_new(
            list, json_pack("{s:s,s:o,s:o,s:o,s:o,s:o,s:b,s:i,s:I}", "kind", "general", "category",
                            describe_text(track->kind), "title", track_title(track), "thread",
                            describe_count(track->thread ? (int64_t)track->thread : -1), "tid",
                            describe_count(track->tid ? (int64_t)track->tid : -1), "thread_name",
                            describe_text(track->thread_name), "idle", track->is_idle, "row", row,
                            "spans", count));
    }
}

static void add_general_tracks(struct timeline *timeline, const struct explainer *explainer,
                               struct stretch stretch, json_t *answer, struct bytes *payload) {
    const struct frame *all = ARRAY_OF(struct frame, timeline->capture->frames);
    bool is_whole = !stretch.frames ||
                    stretch.frame_count == ARRAY_COUNT(struct frame, timeline->capture->frames);
    const struct timed_frame *first =
                                 is_whole || stretch.frames == all
                                     ? NULL
                                     : frame_times_find(&explainer->times, stretch.frames->number),
                             *last = is_whole ? NULL
                                              : frame_times_find(
                                                    &explainer->times,
                                                    stretch.frames[stretch.frame_count - 1].number);
    struct tracks tracks;
    timeline->text_numbers = json_object();
    if (tracks_init(&tracks, &explainer->samples, first ? first->start : 0,
                    last ? last->end : INT64_MAX)) {
        EACH_OF (const struct general_track, track, tracks.list)
            add_general_track(timeline, &tracks, track, json_object_get(answer, "tracks"), payload);
    } else {
        payload->failed = true;
    }
    json_object_update_new(answer, json_pack("{s:b,s:o,s:I}", "whole", is_whole, "track_problems",
                                             tracks_describe_problems(timeline->capture),
                                             "spans_left_out", (json_int_t)tracks.left_out));
    json_decref(timeline->text_numbers);
    tracks_finish(&tracks);
}

static struct stretch frames_around(const struct capture *capture, const struct frame *frame) {
    const struct frame *all = ARRAY_OF(struct frame, capture->frames), *first = frame,
                       *last = frame;
    uint64_t calls = frame->program_calls;
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        if (first > all && calls + first[-1].program_calls <= MAX_CALLS) {
            calls += (--first)->program_calls;
            has_grown = true;
        }
        if (last + 1 < all + ARRAY_COUNT(struct frame, capture->frames) &&
            calls + last[1].program_calls <= MAX_CALLS) {
            calls += (++last)->program_calls;
            has_grown = true;
        }
    }
    return (struct stretch){first, .frame_count = (size_t)(last - first) + 1};
}

json_t *query_timeline(struct workspace *workspace) {
    bool wants_all = query_is_true(workspace, "all");
    const struct explainer *explainer = wants_all ? explainer_get(workspace) : NULL;
    const struct frame *frame = NULL;
    if (wants_all ? !explainer : !capture_has_calls(workspace->capture, &workspace->error))
        return NULL;
    if (workspace->capture->frames.size && !(frame = query_frame(workspace)))
        return NULL;
    struct stretch stretch = frame && wants_all
                                 ? frames_around(workspace->capture, frame)
                                 : (struct stretch){frame, .frame_count = frame != NULL};
    struct timeline timeline = {.capture = workspace->capture, .texts = json_array()};
    struct span_walk walk = {.capture = workspace->capture, .visit = add_span, .data = &timeline};
    for (size_t i = 0; i < stretch.frame_count; i++)
        span_walk_frame(&walk, &stretch.frames[i]);
    span_walk_finish(&walk);
    json_t *answer = json_pack(
        "{s:o,s:o,s:i,s:o,s:o,s:o,s:s?}", "frame",
        describe_count(frame ? (int64_t)frame->number : -1), "tracks",
        move_tracks(&timeline, &workspace->payload), "span_bytes", (int)sizeof(struct packed_span),
        "texts", timeline.texts, "threads", describe_threads(workspace->capture), "device_timing",
        frame ? describe_device_timing(workspace->capture, stretch.frames, stretch.frame_count)
              : json_null(),
        "gpu_starts", span_walk_gpu_starts(&walk));
    if (answer && wants_all)
        add_general_tracks(&timeline, explainer, stretch, answer, &workspace->payload);
    bytes_finish(&timeline.tracks);
    map_finish(&timeline.numbers);
    map_finish(&timeline.names);
    if (!workspace->payload.failed)
        return answer;
    json_decref(answer);
    return NULL;
}
