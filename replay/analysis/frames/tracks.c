#include "replay/analysis/frames/tracks.h"
#include "core/base/hash.h"
#include "core/protocol/fields.h"
#include "replay/analysis/frames/whole_spans.h"
#include "replay/analysis/telemetry/series.h"
#include "replay/query/describe.h"
#include <stdlib.h>

#define MAX_TRACKS 1024
#define MAX_LANES 64
#define MAX_DEPTH 64
#define TRACK_STACK "stack"

/* NULL if there are too many. */
static struct general_track *find_track(struct tracks *tracks, struct map *numbers,
                                        struct general_track wanted) {
    uint64_t key = hash_bytes(wanted.kind, strlen(wanted.kind) + 1,
                              hash_bytes(wanted.label, strlen(wanted.label), wanted.tid));
    if (!map_get(numbers, key) && numbers->count < MAX_TRACKS) {
        bytes_append(&tracks->list, &wanted, sizeof wanted);
        if (!tracks->list.failed &&
            !map_put(numbers, key, ARRAY_COUNT(struct general_track, tracks->list)))
            tracks->list.failed = true;
    }
    uint64_t number = map_get(numbers, key);
    tracks->left_out += !number;
    return number ? &ARRAY_OF(struct general_track, tracks->list)[number - 1] : NULL;
}

static void add_span(struct tracks *tracks, struct general_track *track, struct track_span span) {
    span.track = (uint32_t)(track - ARRAY_OF(struct general_track, tracks->list));
    /* Until the spans are sorted, this is the track's latest. */
    track->first_span = ARRAY_COUNT(struct track_span, tracks->spans);
    bytes_append(&tracks->spans, &span, sizeof span);
    track->span_count += !tracks->spans.failed;
}

static void add_sample(struct tracks *tracks, struct general_track *track,
                       const struct sample *sample) {
    json_t *described = sample_describe(tracks->samples, sample);
    const char *place = field_or_empty(described, "place");
    if (!json_object_get(tracks->texts, place))
        json_object_set(tracks->texts, place, json_object_get(described, "place"));
    const char *name = field_or_empty(tracks->texts, place);
    json_decref(described);
    struct track_span *latest = track->span_count && !tracks->spans.failed
                                    ? &ARRAY_OF(struct track_span, tracks->spans)[track->first_span]
                                    : NULL;
    track->is_idle &= sample->stack.state == THREAD_AWAITING_OTHERS;
    if (latest && latest->name == name && latest->end == sample->start)
        latest->end = sample->end;
    else
        add_span(tracks, track,
                 (struct track_span){sample->start, sample->end, name, .sample = sample});
}

static void gather(struct tracks *tracks, int64_t from, int64_t to) {
    struct map numbers = {0};
    struct event event;
    struct general_track *track;
    struct whole_spans spans;
    for (whole_spans_init(&spans, tracks->samples->capture); whole_spans_next(&spans, &event);) {
        if (ticks_of(event.end) >= from && ticks_of(event.start) <= to &&
            (track = find_track(
                 tracks, &numbers,
                 (struct general_track){event.span.track, event.span.label, .tid = event.tid})))
            add_span(tracks, track,
                     (struct track_span){ticks_of(event.start), ticks_of(event.end),
                                         event.span.name, .event = spans.walk.latest});
    }
    tracks->spans.failed |= spans.has_failed;
    whole_spans_finish(&spans);
    EACH_OF (const struct sample, sample, tracks->samples->events) {
        if (sample->end >= from && sample->start <= to &&
            (track = find_track(tracks, &numbers,
                                (struct general_track){TRACK_STACK, "", sample->stack.thread_name,
                                                       sample->tid, .is_idle = true})))
            add_sample(tracks, track, sample);
    }
    map_finish(&numbers);
}

static int compare_spans(const void *left, const void *right) {
    const struct track_span *a = left, *b = right;
    if (a->track != b->track)
        return a->track < b->track ? -1 : 1;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return a->end != b->end ? (a->end < b->end) - (a->end > b->end) : strcmp(a->name, b->name);
}

struct lane {
    int64_t ends[MAX_DEPTH]; /* of the spans that are open */
    uint16_t depth, deepest, first_row;
};

/* Puts the span in the first lane where it nests, with its depth as its row. */
static bool place(struct lane lanes[MAX_LANES], struct track_span *span) {
    for (struct lane *lane = lanes; lane < lanes + MAX_LANES; lane++) {
        while (lane->depth && lane->ends[lane->depth - 1] <= span->start)
            lane->depth--;
        if (lane->depth == MAX_DEPTH || (lane->depth && lane->ends[lane->depth - 1] < span->end))
            continue;
        span->lane = (uint16_t)(lane - lanes);
        span->row = lane->depth;
        lane->ends[lane->depth++] = span->end;
        lane->deepest = lane->depth > lane->deepest ? lane->depth : lane->deepest;
        return true;
    }
    return false;
}

static void lay_out(struct tracks *tracks) {
    struct track_span *next = ARRAY_OF(struct track_span, tracks->spans), *all = next;
    size_t count = 0;
    qsort(all, ARRAY_COUNT(struct track_span, tracks->spans), sizeof *all, compare_spans);
    EACH_OF (struct general_track, track, tracks->list) {
        struct lane lanes[MAX_LANES] = {0};
        track->first_span = count;
        for (const struct track_span *end = next + track->span_count; next < end; next++) {
            if (place(lanes, next))
                all[count++] = *next;
            else
                tracks->left_out++;
        }
        track->span_count = count - track->first_span;
        for (; track->lane_count < MAX_LANES && lanes[track->lane_count].deepest;
             track->lane_count++) {
            lanes[track->lane_count].first_row = track->row_count;
            track->row_count += lanes[track->lane_count].deepest;
        }
        for (size_t i = track->first_span; i < count; i++)
            all[i].row += lanes[all[i].lane].first_row;
    }
    tracks->spans.size = count * sizeof *all;
}

static void name_threads(struct tracks *tracks) {
    const struct capture *capture = tracks->samples->capture;
    struct map threads = {0}, names = {0}, given = {0};
    whole_spans_name_threads(capture, &given);
    telemetry_thread_names(capture, &names);
    EACH_OF (const struct capture_thread, thread, capture->measures.threads)
        map_put_pointer(&threads, thread->tid, thread);
    EACH_OF (struct general_track, track, tracks->list) {
        const struct capture_thread *thread =
            track->tid ? map_get_pointer(&threads, track->tid) : NULL;
        track->thread = thread ? thread->id : 0;
        if (track->tid && map_get(&given, track->tid))
            track->thread_name = map_get_pointer(&given, track->tid);
        else if (!track->thread_name)
            track->thread_name = thread ? thread->name : map_get_pointer(&names, track->tid);
    }
    map_finish(&threads);
    map_finish(&names);
    map_finish(&given);
}

/* Threads that make calls, then those that do not, then what belongs to none, then idle threads. */
static int rank_of(const struct general_track *track) {
    return track->thread ? 0 : track->is_idle ? 3 : track->tid ? 1 : 2;
}

/* In a thread: what it did, where it was, and then what others add. */
static int rank_in_thread(const struct general_track *track) {
    if (strcmp(track->kind, TRACK_THREAD_STATE) == 0)
        return strcmp(track->label, "in GL") == 0 ? 1 : 2;
    return strcmp(track->kind, TRACK_GPU_WAIT) == 0 ? 0
           : strcmp(track->kind, TRACK_STACK) == 0  ? 3
                                                    : 4;
}

static int compare_tracks(const void *left, const void *right) {
    const struct general_track *a = left, *b = right;
    if (rank_of(a) != rank_of(b))
        return rank_of(a) - rank_of(b);
    if (a->tid != b->tid)
        return a->tid < b->tid ? -1 : 1;
    if (rank_in_thread(a) != rank_in_thread(b))
        return rank_in_thread(a) - rank_in_thread(b);
    return strcmp(a->kind, b->kind) != 0 ? strcmp(a->kind, b->kind)
                                         : strverscmp(a->label, b->label);
}

bool tracks_init(struct tracks *tracks, const struct samples *samples, int64_t from, int64_t to) {
    *tracks = (struct tracks){samples, .texts = json_object()};
    gather(tracks, from, to);
    if (tracks->list.failed || tracks->spans.failed)
        return false;
    if (tracks->spans.size) {
        lay_out(tracks);
        name_threads(tracks);
        qsort(tracks->list.data, ARRAY_COUNT(struct general_track, tracks->list),
              sizeof(struct general_track), compare_tracks);
    }
    return true;
}

void tracks_finish(struct tracks *tracks) {
    bytes_finish(&tracks->list);
    bytes_finish(&tracks->spans);
    json_decref(tracks->texts);
}

json_t *track_title(const struct general_track *track) {
    return describe_text(*track->label                              ? track->label
                         : strcmp(track->kind, TRACK_GPU_WAIT) == 0 ? "GPU waits"
                                                                    : track->kind);
}

static json_t *describe_values(const struct event *event) {
    const struct span_event *span = &event->span;
    json_t *values =
        event->kind == EVENT_OPEN_SPAN ? json_pack("{s:b}", "unfinished", true) : json_object();
    for (const struct span_value *value = span->values;
         value < span->values + EVENT_MAX_VALUES && value->name; value++) {
        size_t length = strlen(value->name);
        bool is_time = length > 3 && strcmp(value->name + length - 3, "_ns") == 0;
        json_t *name = describe_bytes_as_text(value->name, length - (is_time ? 3 : 0)),
               *key =
                   json_sprintf("%s%s", name ? json_string_value(name) : "", is_time ? "_us" : "");
        json_object_set_new(values, json_string_value(key),
                            is_time ? json_real(microseconds_of(ticks_of(value->number)))
                                    : json_integer(value->number));
        json_decref(name);
        json_decref(key);
    }
    return values;
}

json_t *track_span_details(const struct tracks *tracks, const struct track_span *span) {
    struct cursor in = span->event;
    struct event event;
    if (!span->sample)
        return event_next(&in, &event) ? describe_values(&event) : NULL;
    json_t *described = sample_describe(tracks->samples, span->sample), *texts = json_array();
    const json_t *frame;
    FOR_EACH (frame, described, "stack")
        json_array_append_new(texts, stack_frame_text(frame, true));
    json_decref(described);
    return json_pack("{s:s,s:o}", "state", sample_state_name(span->sample->stack.state), "stack",
                     texts);
}

json_t *tracks_describe_problems(const struct capture *capture) {
    json_t *list = json_array();
    EACH_OF (const struct fact, fact, capture->facts) {
        if (strcmp(fact->key, "track_problem") == 0)
            json_array_append_new(list, describe_text(fact->value));
    }
    return list;
}
