/* Finds the ranges and kernels to name for a slow frame. Another thread's range is named only if
 * the time went between GL calls. */
#include "replay/analysis/frames/suspects.h"
#include "core/base/hash.h"
#include "replay/analysis/frames/whole_spans.h"
#include "replay/analysis/telemetry/series.h"
#include "replay/query/describe.h"

struct suspect {
    const struct timed_frame *frame;
    enum suspect_kind kind;
    uint64_t key; /* the same in every frame */
    const char *name, *label;
    uint32_t tid, count;
    int64_t time, usual;
    int64_t longest_start, longest_end;
};

struct search {
    struct suspects *suspects;
    const struct frame_times *times;
    struct map usual;   /* by key: the time in all ordinary frames */
    struct map numbers; /* by key and frame: 1 + the suspect */
    bool has_failed;
};

/* The first that ends after that time, or NULL. */
static const struct timed_frame *frame_at(const struct frame_times *times, int64_t time) {
    const struct timed_frame *frames = ARRAY_OF(struct timed_frame, times->frames);
    size_t count = ARRAY_COUNT(struct timed_frame, times->frames), low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (frames[middle].end > time)
            high = middle;
        else
            low = middle + 1;
    }
    return low < count ? &frames[low] : NULL;
}

static struct suspect *find_suspect(struct search *search, struct suspect wanted) {
    struct bytes *list = &search->suspects->list;
    uint64_t key = hash_bytes(&wanted.key, sizeof wanted.key, wanted.frame->number);
    if (!map_get(&search->numbers, key)) {
        bytes_append(list, &wanted, sizeof wanted);
        search->has_failed |=
            list->failed || !map_put(&search->numbers, key, ARRAY_COUNT(struct suspect, *list));
    }
    return search->has_failed
               ? NULL
               : &ARRAY_OF(struct suspect, *list)[map_get(&search->numbers, key) - 1];
}

static void count_in(struct search *search, const struct timed_frame *frame,
                     const struct event *event) {
    int64_t start = ticks_of(event->start), end = ticks_of(event->end),
            time = frame && frame->calls ? frame_overlap(frame, start, end) : 0;
    /* A range around the whole frame, such as the main loop's, tells nothing. */
    if (!time || (start <= frame->start && end >= frame->end))
        return;
    enum suspect_kind kind = !event->tid                ? SUSPECT_CUDA
                             : event->tid == frame->tid ? SUSPECT_OWN_RANGE
                                                        : SUSPECT_OTHER_RANGE;
    uint64_t key = span_kind_key(&event->span, event->tid);
    if (frame_is_ordinary(frame))
        search->has_failed |=
            !map_put(&search->usual, key, map_get(&search->usual, key) + (uint64_t)time);
    struct suspect *suspect =
        frame->is_slow
            ? find_suspect(search, (struct suspect){frame, kind, key, event->span.name,
                                                    event->span.label, .tid = event->tid})
            : NULL;
    if (!suspect)
        return;
    /* Ranges of one name may overlap. */
    suspect->time = frame_overlap(frame, frame->start, frame->start + suspect->time + time);
    suspect->count++;
    if (end - start > suspect->longest_end - suspect->longest_start) {
        suspect->longest_start = start;
        suspect->longest_end = end;
    }
}

static void gather(struct search *search) {
    struct whole_spans spans;
    whole_spans_init(&spans, search->times->capture);
    for (struct event event; whole_spans_next(&spans, &event);) {
        const char *track = event.span.track;
        if (event.tid ? strcmp(track, TRACK_NVTX) != 0 && strcmp(track, TRACK_RANGE) != 0
                      : strcmp(track, TRACK_CUDA) != 0)
            continue;
        const struct timed_frame *first = frame_at(search->times, ticks_of(event.start)),
                                 *last = frame_at(search->times, ticks_of(event.end) - 1);
        count_in(search, first, &event);
        if (last != first)
            count_in(search, last, &event);
    }
    search->has_failed |= spans.has_failed;
    whole_spans_finish(&spans);
}

static bool holds_calls(const struct capture *capture, const struct suspect *suspect) {
    const struct timed_frame *frame = suspect->frame;
    for (uint32_t call = frame->calls->first_call; call < frame->calls->end_call; call++) {
        const struct call_time *time = measures_time_of(&capture->measures, call);
        if (time && capture_call(capture, call)->thread == frame->thread &&
            time->start >= suspect->longest_start && time->start < suspect->longest_end)
            return true;
    }
    return suspect->longest_start <= frame->start;
}

static bool accounts_for_frame(const struct frame_times *times, const struct suspect *suspect) {
    const struct timed_frame *frame = suspect->frame;
    int64_t needed = (frame_own_time(frame) - frame_times_percentile(times, 50)) / 2,
            excess = suspect->time - suspect->usual;
    if (excess <= 0 || excess < needed)
        return false;
    /* A range around GL calls, or one that waits for them, also holds jgfx's own time. */
    return excess - frame->parts[PART_JGFX] >= needed || suspect->kind == SUSPECT_CUDA ||
           (suspect->kind == SUSPECT_OWN_RANGE && !holds_calls(times->capture, suspect));
}

static uint64_t choice_key(const struct timed_frame *frame, enum suspect_kind kind) {
    return (uint64_t)frame->number * SUSPECT_KIND_COUNT + kind;
}

static const struct suspect *chosen_for(const struct suspects *suspects,
                                        const struct timed_frame *frame, enum suspect_kind kind) {
    uint64_t number = map_get(&suspects->chosen, choice_key(frame, kind));
    return number ? &ARRAY_OF(struct suspect, suspects->list)[number - 1] : NULL;
}

/* Of ranges the innermost says most, and of CUDA's work the longest. */
static void choose(struct search *search) {
    struct suspects *suspects = search->suspects;
    uint64_t ordinary_count = 0, number = 0;
    EACH_OF (const struct timed_frame, frame, search->times->frames)
        ordinary_count += frame_is_ordinary(frame);
    EACH_OF (struct suspect, suspect, suspects->list) {
        const struct suspect *rival = chosen_for(suspects, suspect->frame, suspect->kind);
        uint64_t usual =
            ordinary_count ? map_get(&search->usual, suspect->key) / ordinary_count : 0;
        suspect->usual = (int64_t)(usual & INT64_MAX);
        number++;
        bool is_better = !rival || (suspect->kind == SUSPECT_CUDA ? suspect->time > rival->time
                                                                  : suspect->time < rival->time);
        if (is_better && accounts_for_frame(search->times, suspect))
            search->has_failed |=
                !map_put(&suspects->chosen, choice_key(suspect->frame, suspect->kind), number);
    }
}

bool suspects_init(struct suspects *suspects, const struct frame_times *times) {
    struct search search = {suspects, .times = times};
    *suspects = (struct suspects){0};
    gather(&search);
    choose(&search);
    if (suspects->chosen.count) {
        telemetry_thread_names(times->capture, &suspects->thread_names);
        whole_spans_name_threads(times->capture, &suspects->thread_names);
    }
    map_finish(&search.usual);
    map_finish(&search.numbers);
    return !search.has_failed;
}

void suspects_finish(struct suspects *suspects) {
    bytes_finish(&suspects->list);
    map_finish(&suspects->chosen);
    map_finish(&suspects->thread_names);
}

json_t *suspects_describe(const struct suspects *suspects, const struct timed_frame *frame,
                          enum suspect_kind kind) {
    const struct suspect *suspect = chosen_for(suspects, frame, kind);
    if (!suspect)
        return json_null();
    return json_pack(
        "{s:o,s:o,s:I,s:f,s:f,s:o,s:o}", "name", describe_text(suspect->name), "track",
        describe_text(suspect->label), "count", (json_int_t)suspect->count, "time_us",
        microseconds_of(suspect->time), "usual_us", microseconds_of(suspect->usual), "tid",
        describe_count(suspect->tid ? (int64_t)suspect->tid : -1), "thread_name",
        describe_text(suspect->tid ? map_get_pointer(&suspects->thread_names, suspect->tid)
                                   : NULL));
}
