/* "timeline": when a frame's calls ran on the device. It needs no replay. */
#include "replay/query/describe.h"
#include "replay/analysis/timing/queries.h"
#include "replay/analysis/timing/spans.h"

/* A span in the payload. docs/timing.md describes it. */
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

json_t *query_timeline(struct workspace *workspace) {
    const struct frame *frame = query_frame(workspace);
    if (!frame)
        return NULL;
    struct timeline timeline = {.capture = workspace->capture, .texts = json_array()};
    struct span_walk walk = {.capture = workspace->capture, .visit = add_span, .data = &timeline};
    span_walk_frame(&walk, frame);
    span_walk_finish(&walk);
    json_t *answer = json_pack("{s:I,s:o,s:i,s:o,s:o,s:o}", "frame", (json_int_t)frame->number,
                               "tracks", move_tracks(&timeline, &workspace->payload), "span_bytes",
                               (int)sizeof(struct packed_span), "texts", timeline.texts, "threads",
                               describe_threads(workspace->capture), "device_timing",
                               describe_device_timing(workspace->capture, frame, 1));
    bytes_finish(&timeline.tracks);
    map_finish(&timeline.numbers);
    map_finish(&timeline.names);
    if (!workspace->payload.failed)
        return answer;
    json_decref(answer);
    return NULL;
}
